// The address holds the view, so that Back, a reload and a shared link restore it.

import { camera } from "./camera.js";
import { colourable, isSample, map, pointOf } from "./data.js";
import { byId, fill, isolated } from "./dom.js";
import { change, OPENING, state, watch } from "./state.js";
import { shortened } from "./words.js";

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

// `id` is null where the address names no node, or one that is here.
function tellOfMissing(id) {
  byId("notice").hidden = id === null;
  if (id === null) return;
  const place = isSample ? "in the sample that this map shows" : "on this map";
  fill(byId("notice"), "The address names the node “", isolated(shortened(id, 80)), `”, which is not ${place}.`);
  byId("notice").scrollIntoView({ block: "center" });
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
  tellOfMissing(state.selected < 0 ? parts.get("node") : null);
}

export function startAddress() {
  history.scrollRestoration = "manual";
  restore();
  addEventListener("popstate", restore);
  // Each node is a step for Back. The rest changes the present step; browsers limit how often.
  watch(["query", "column", "only"], () => record("replaceState"));
  watch(["selected"], () => record("pushState"));
  watch(["choices", "query"], () => tellOfMissing(null));
  camera.watchers.push(() => {
    clearTimeout(pending);
    pending = setTimeout(() => record("replaceState"), 150);
  });
}
