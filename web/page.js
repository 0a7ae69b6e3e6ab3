// What every page does by keyboard, also before the wasm has come and on pages that have none.

// The server cannot tell the owner from a visitor, so it hides the links to the owner's pages.
if (localStorage.getItem("flopdeck.token")) document.querySelector(".masthead nav")?.removeAttribute("hidden");

const openMenu = () => document.querySelector(".menu[open]");
const closeMenuUnless = (inside) => {
  if (!openMenu()?.contains(inside)) openMenu()?.removeAttribute("open");
};

// Following the link would replace the address's fragment, which on a board is its token.
function skipToContent(event) {
  event.preventDefault();
  event.stopPropagation();
  const main = document.querySelector("main");
  main.tabIndex = -1;
  main.onblur = () => main.removeAttribute("tabindex");
  main.focus();
}

// read shows the values at one place of a chart, or none. They are the title that a mouse gets by hovering.
function read(plot, probe) {
  plot.querySelector(".chosen")?.classList.remove("chosen");
  probe?.classList.add("chosen");
  const readout = plot.closest(".chart").querySelector(".readout");
  readout.textContent = probe?.textContent ?? "";
  readout.classList.toggle("leftwards", parseFloat(probe?.getAttribute("x")) > 40);
}

function stepThrough(plot, event) {
  const probes = [...plot.querySelectorAll(".probes rect")];
  const at = probes.indexOf(plot.querySelector(".chosen"));
  const across = plot.closest(".deck") ? {} : { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: probes.length }; // they turn slides
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, ...across }[event.key];
  if (to === undefined || probes.length === 0) return;
  event.preventDefault();
  read(plot, probes[Math.max(0, Math.min(to, probes.length - 1))]);
}

const readablePlot = (target) => target.closest?.(".plot[tabindex]");

document.addEventListener("keydown", (event) => {
  const plot = readablePlot(event.target);
  if (event.key === "Escape" && openMenu()) {
    openMenu().querySelector("summary").focus();
    closeMenuUnless(null);
  } else if (plot && event.key === "Escape") {
    read(plot, null);
  } else if (plot && !event.altKey && !event.ctrlKey && !event.metaKey) {
    stepThrough(plot, event);
  }
});

document.addEventListener("pointerdown", ({ target }) => closeMenuUnless(target));
document.addEventListener("keyup", ({ key, target }) => key === "Tab" && closeMenuUnless(target));
document.addEventListener("focusout", ({ target }) => readablePlot(target) && read(target, null));
// A browser cannot point at a wrong field while that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
document.addEventListener("click", (event) => {
  if (event.target.matches(".skip")) skipToContent(event);
  else if (event.target.matches(".probes rect")) read(readablePlot(event.target), event.target); // a finger cannot hover
});
