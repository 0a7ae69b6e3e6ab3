// A student's page. It holds the websocket, so that it answers the server while the worker computes.
// shared/room describes the messages. Nothing here needs a secure context, as a classroom has plain HTTP.

const DISMISSAL = 4000;
const REJOIN_DELAY = 3000;
const LOST = "The connection to the room was lost, perhaps because this device slept. This page joins again by itself; close it to stay out.";

const $ = (id) => document.getElementById(id);
const code = location.pathname.split("/")[2];

let program; // compiled, once the student has agreed
let visit; // from joining to leaving
let rejoin = false;

$("consent").onsubmit = (event) => {
  event.preventDefault();
  join();
};
$("leave").onclick = () => leave("You have left the room, and this device computes nothing more.");
// A phone drops its connections while its screen is off.
const comeBack = () => rejoin && !document.hidden && join();
document.onvisibilitychange = comeBack;

function join() {
  const name = $("consent").elements.name.value;
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/rooms/${code}/join?name=${encodeURIComponent(name)}`);
  const joined = (visit = { socket, name, board: {} });
  rejoin = false;
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") {
      visit.worker?.postMessage(new Uint8Array(data), [data]);
      return;
    }
    socket.send("{}");
    const { you, board } = JSON.parse(data);
    if (you) {
      visit.id = you;
      load(joined);
    } else if (board) {
      visit.board = board;
      follow(board.run);
      show();
    }
  };
  socket.onclose = ({ code, reason }) => {
    const told = code === DISMISSAL && reason;
    leave(told || (joined.id ? LOST : "The room cannot be reached. It may have been closed."));
    rejoin = !told && Boolean(joined.id);
    setTimeout(comeBack, REJOIN_DELAY);
  };
  $("problem").textContent = "";
  show();
}

function leave(why) {
  visit.socket.onmessage = visit.socket.onclose = null;
  visit.socket.close(1000);
  visit.worker?.terminate();
  visit = undefined;
  $("problem").textContent = why;
  show();
}

async function load(joined) {
  try {
    if (!program) {
      const response = await fetch(`/r/${code}/rank.wasm`);
      if (!response.ok) throw new Error(await response.text());
      program = await WebAssembly.compile(await response.arrayBuffer());
    }
  } catch (error) {
    if (visit === joined) leave(`The program could not be loaded: ${error.message}`);
    return;
  }
  if (visit === joined) {
    visit.socket.send('{"ready":true}');
    visit.ready = true;
    show();
  }
}

const rankIn = (run) => run?.devices.findIndex((device) => device.student === visit.id) ?? -1;

// follow gives each run a worker of its own, and ends it with the run, whatever it is doing.
function follow(run) {
  const wanted = run?.status === "running" && rankIn(run) >= 0;
  if (visit.worker && !(wanted && visit.job.run === run.number)) {
    visit.worker.terminate();
    visit.worker = undefined;
  }
  if (!wanted || visit.worker) return;

  const { socket } = visit;
  const job = (visit.job = { run: run.number, rank: rankIn(run), product: run.product });
  const worker = (visit.worker = new Worker("/web/worker.js"));
  worker.onmessage = ({ data }) => {
    if (visit?.worker !== worker) return;
    socket.send(data);
    if (typeof data === "string") paint(job.product, JSON.parse(data).tile);
  };
  worker.onerror = ({ message }) => socket.send(JSON.stringify({ run: job.run, failure: message || "its worker did not start" }));
  worker.postMessage({ program, job });
  $("block").width = 0; // which clears it
}

// paint draws a tile as the lecturer's board does: its shades are the opacity of one colour.
function paint({ p, q }, tile) {
  if (!tile) return;
  const shades = atob(tile);
  const side = 192; // of the whole picture, as in shared/room
  const image = new ImageData(Math.floor(side / q), Math.floor(side / p));
  for (let i = 0; i < shades.length; i++) image.data.set([12, 62, 140, shades.charCodeAt(i)], 4 * i);
  Object.assign($("block"), { width: image.width, height: image.height }).getContext("2d").putImageData(image, 0, 0);
}

const figure = (x) => (x ? (x < 100 ? x.toPrecision(3) : x.toFixed(0)) : "–");

function show() {
  $("consent").hidden = Boolean(visit);
  $("mine").hidden = !visit;
  $("class").hidden = !visit?.board.run;
  if (!visit) return;

  const { run, present } = visit.board;
  const rank = rankIn(run);
  const me = run?.devices[rank];
  const [tone, text] = status(run, me);
  $("name").textContent = me?.name ?? visit.name;
  $("place").textContent = present ? `${present} in the room` : "";
  $("status").className = `notice ${tone}`;
  if ($("status").textContent !== text) $("status").textContent = text; // a screen reader speaks each change
  $("work").hidden = !me;
  if (me) {
    const { p, q, n } = run.product;
    const span = (place, parts) => `${(place * n) / parts + 1} to ${((place + 1) * n) / parts}`;
    $("place").textContent = `Rank ${rank} of ${p * q}, in a grid of ${p} × ${q}`;
    $("extent").textContent = `Your block: rows ${span(Math.floor(rank / q), p)}, columns ${span(rank % q, q)}`;
    $("rate").textContent = figure(me.gflops);
    $("latency").textContent = figure(me.latency);
    $("bandwidth").textContent = figure(me.bandwidth);
  }
  $("devices").replaceChildren(...(run?.devices ?? []).map((device, i) => row(device, i, i === rank)));
}

function status(run, me) {
  if (!visit.ready) return ["busy", "Loading the program…"];
  if (!me && run?.status === "running") return ["busy", "A run is under way. You are in the next one."];
  if (!me) return ["busy", "You are ready. Keep this page in view until the lecturer starts a run."];
  if (run.status === "cancelled") return ["warn", "The lecturer stopped the run. Stay for the next one."];
  if (run.status === "aborted") return ["warn", `The run ended early: ${run.error}. Stay for the next one.`];
  if (me.verdict === "failed") return ["bad", "✕ Your block failed the server's check."];
  if (run.verdict === "failed") return ["bad", "✕ Your block is right, but another failed the server's check."];
  if (run.verdict === "passed") return ["good", `✓ The product is verified. Together the class reached ${figure(run.gflops)} GFlop/s.`];
  if (!me.bandwidth) return ["busy", "Timing messages…"];
  if (!me.gflops) return ["busy", "Measuring this device alone…"];
  return ["busy", `Multiplying together: ${me.panels ?? 0} of ${run.product.k / run.product.nb} panels done.`];
}

function row(device, rank, mine) {
  const line = document.createElement("tr");
  const remark = device.gone ?? (device.verdict === "failed" ? "failed the check" : mine && "you");
  for (const text of [rank, remark ? `${device.name} (${remark})` : device.name, figure(device.gflops), figure(device.latency)]) {
    line.insertCell().textContent = text;
  }
  if (mine) line.setAttribute("aria-current", "true");
  return line;
}
