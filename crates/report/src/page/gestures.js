// The pointer, the wheel and the keys on the map.

import { camera } from "./camera.js";
import { byId } from "./dom.js";
import { pointAt } from "./plot.js";
import { change, choose, state } from "./state.js";

const on = (name, handler) => byId("marks").addEventListener(name, handler, { passive: false });
const under = event => [event.offsetX, event.offsetY];
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function followPointers() {
  const pressed = new Map();
  let travelled = 0;
  on("pointerdown", event => {
    if (event.button) return;
    event.target.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, under(event));
    travelled = 0;
  });
  on("pointermove", event => {
    const [from, to] = [pressed.get(event.pointerId), under(event)];
    if (!from) return change({ hovered: pointAt(...to) });
    const other = [...pressed.values()].find(place => place !== from);
    if (other) camera.zoomBy(distance(to, other) / (distance(from, other) || 1), ...other);
    else camera.pan(to[0] - from[0], to[1] - from[1]);
    pressed.set(event.pointerId, to);
    travelled += distance(from, to);
    change({ hovered: -1 });
  });
  for (const name of ["pointerup", "pointercancel"]) on(name, event => pressed.delete(event.pointerId));
  // A click's own place is rounded to whole pixels, which could mean another dot.
  let released;
  on("pointerup", event => {
    released = under(event);
  });
  on("click", () => released && travelled < 5 && choose(pointAt(...released)));
  on("pointerleave", () => change({ hovered: -1 }));
}

function zoomByWheel(event) {
  // At the widest view the wheel scrolls the page on.
  if (event.deltaY > 0 && camera.zoom <= 1) return;
  event.preventDefault();
  const factor = Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002));
  camera.zoomBy(Math.max(factor, 1 / camera.zoom), ...under(event));
  change({ hovered: -1 });
}

// The open node stays where it is.
function zoomStep(factor) {
  const isSeen = state.selected >= 0 && camera.isInView(state.selected, camera.view());
  camera.zoomBy(factor, ...(isSeen ? camera.position(state.selected) : []));
}

// Plus and minus also work from the panel, where the focus goes when a node opens.
function steerByKey(event) {
  const moves = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
  const move = event.target === byId("marks") && moves[event.key];
  const factor = !event.target.matches("#search, select") && { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || !(move || factor)) return;
  event.preventDefault();
  if (move) camera.pan(...move);
  else zoomStep(factor);
}

export function startGestures() {
  followPointers();
  on("wheel", zoomByWheel);
  byId("explorer").addEventListener("keydown", steerByKey);
  on("dblclick", event => camera.zoomBy(2, ...under(event)));
  byId("zoom-in").onclick = () => zoomStep(1.6);
  byId("zoom-out").onclick = () => zoomStep(1 / 1.6);
  byId("zoom-fit").onclick = () => camera.fit();
}
