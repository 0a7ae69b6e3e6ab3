// Runs one job of a student's rank. The first message holds the compiled program and the job; all others are frames.
importScripts("/wasm_exec.js");

const early = [];
let deliver = (frame) => early.push(frame);

// The program calls this once it can take frames.
self.listen = (take) => {
  deliver = take;
  early.splice(0).forEach((frame) => take(frame));
};

self.onmessage = async ({ data: { program, job } }) => {
  self.onmessage = ({ data }) => deliver(data);
  self.job = JSON.stringify(job);
  let failure = "its program ended";
  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(program, go.importObject));
  } catch (error) {
    failure = String(error);
  }
  postMessage(JSON.stringify({ run: job.run, failure }));
};
