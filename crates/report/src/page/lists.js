// Lists of nodes: each row opens its node, and the arrow keys move from row to row.

import { map, nameOf } from "./data.js";
import { action, dot, html, isolated, paint, soft } from "./dom.js";
import { change, choose, colourOf, watch } from "./state.js";
import { grouped } from "./words.js";

const MORE = 200;

// Puts the `first` items into `parent`, and returns a button that adds more, so that nothing is cut off.
export function paged(parent, items, first, element) {
  let count = 0;
  const add = more => {
    const added = items.slice(count, count + more).map(element);
    parent.append(...added);
    count += added.length;
    const left = items.length - count;
    button.hidden = left === 0;
    button.textContent = left > MORE ? `Show ${MORE} more of ${grouped(left)}` : `Show ${left} more`;
    return added[0];
  };
  const button = action("", () => add(MORE).querySelector("button")?.focus(), { class: "action more" });
  add(items.length > first + 2 ? first : items.length);
  return button;
}

// An item has a `point`, and perhaps a `note` under its name and a `figure` beside it.
function nodeRow({ point, note, figure }) {
  const hover = hovered => () => change({ hovered });
  const events = { onclick: () => choose(point), onpointerenter: hover(point), onpointerleave: hover(-1) };
  const text = html("span", { class: "text" }, isolated(nameOf(point)), note && html("small", {}, isolated(note)));
  const row = { class: "row", tabindex: -1, "data-point": point, ...events };
  return html("li", {}, html("button", row, dot(colourOf(point)), text, figure && soft(figure)));
}

// One stop for the Tab key.
export function nodeList(label, items, first) {
  const list = html("ul", { "aria-label": label });
  const more = paged(list, items, first, nodeRow);
  list.querySelector("button")?.setAttribute("tabindex", 0);
  return [list, more];
}

// An id tells equal names apart.
export const idBeside = point => (nameOf(point) === map.ids[point] ? "" : `id ${map.ids[point]}`);

// The arrows move among the rows of a region, from the heading or the box that leads it.
function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const region = event.target.closest?.("[data-arrows]");
  if (!step || !region || event.altKey || event.target.matches("select")) return;
  const stops = [...region.querySelectorAll("input, .name, .row, .more")].filter(stop => stop.offsetParent);
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = stops.filter(stop => event.target.compareDocumentPosition(stop) & side).at(step > 0 ? 0 : -1);
  event.preventDefault();
  next?.focus();
}

function keepOneTabStop({ target }) {
  if (!target.matches?.("li > .row")) return;
  for (const row of target.closest("ul").querySelectorAll(".row")) row.tabIndex = row === target ? 0 : -1;
}

export function startLists() {
  addEventListener("keydown", moveFocus);
  addEventListener("focusin", keepOneTabStop);
  watch(["column"], () => {
    for (const row of document.querySelectorAll("[data-point]")) {
      row.firstChild.style.background = paint(colourOf(row.dataset.point));
    }
  });
}
