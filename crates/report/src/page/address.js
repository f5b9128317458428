// The address holds the view, so that Back, a reload and a shared link restore it.

import { camera } from "./camera.js";
import { colourable, map, pointOf } from "./data.js";
import { change, OPENING, state, watch } from "./state.js";

let [isRestoring, pending] = [false, 0];

function spelled() {
  const parts = new URLSearchParams();
  if (state.selected >= 0) parts.set("node", map.ids[state.selected]);
  if (state.query) parts.set("find", state.query);
  if (state.column !== OPENING.column) parts.set("colour", state.column.name);
  if (state.only >= 0) parts.set("only", state.only);
  if (camera.zoom !== 1) parts.set("view", [camera.zoom.toFixed(3), ...camera.centre.map(Math.round)].join("_"));
  return `#${parts}`;
}

function record(method) {
  clearTimeout(pending);
  try {
    if (!isRestoring) history[method](null, "", spelled());
  } catch {
    // A page inside a notebook's frame has no address of its own.
  }
}

function restore() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const view = (parts.get("view") ?? "").split("_").map(Number);
  clearTimeout(pending);
  isRestoring = true;
  change({
    query: parts.get("find") ?? "",
    column: colourable.find(column => column.name === parts.get("colour")) ?? OPENING.column,
    only: Number(parts.get("only") ?? -1),
    selected: pointOf(parts.get("node")),
  });
  if (view.length === 3 && view.every(Number.isFinite)) camera.look(view[0], view.slice(1));
  else camera.fit();
  isRestoring = false;
}

export function startAddress() {
  history.scrollRestoration = "manual";
  restore();
  addEventListener("popstate", restore);
  // Each node is a step for Back. The rest changes the present step; browsers limit how often.
  watch(["query", "column", "only"], () => record("replaceState"));
  watch(["selected"], () => record("pushState"));
  camera.watchers.push(() => {
    clearTimeout(pending);
    pending = setTimeout(() => record("replaceState"), 150);
  });
}
