// Lists of nodes, to show and to save. The arrow keys move from row to row.

import { saveButton } from "./csv.js";
import { columns, hasNamesake, map, nameOf } from "./data.js";
import { dot, html, isolated, paged, paint, soft } from "./dom.js";
import { cellOf } from "./report.js";
import { change, colourOf, watch } from "./state.js";

// An item has a `point`, and perhaps a `note` under its name and a `figure` beside it.
function nodeRow({ point, note, figure }) {
  const hover = hovered => () => change({ hovered });
  const notes = [hasNamesake(point) && idBeside(point), note].filter(Boolean);
  const under = notes.map(text => html("small", {}, isolated(text)));
  const text = html("span", { class: "text" }, isolated(nameOf(point)), under);
  const row = { class: "row", tabindex: -1, "data-point": point };
  const events = { onpointerenter: hover(point), onpointerleave: hover(-1) };
  return html("li", {}, html("button", { ...row, ...events }, dot(colourOf(point)), text, figure && soft(figure)));
}

// Each item has a `point`, and perhaps `more`: cells by the name of their column.
function nodeTable(items) {
  const added = Object.keys(items[0]?.more ?? {});
  const row = ({ point, more }) => [
    map.ids[point],
    ...added.map(name => String(more[name])),
    ...columns.map(column => cellOf(column, point)),
  ];
  return [["id", ...added, ...columns.map(column => column.name)], ...items.map(row)];
}

// `items` is asked for the list at the click.
export const saveNodes = (name, items, text) => saveButton(name, () => nodeTable(items()), text);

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
    for (const row of document.querySelectorAll(".row[data-point]")) {
      row.firstChild.style.background = paint(colourOf(row.dataset.point));
    }
  });
}
