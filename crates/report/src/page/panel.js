// The selected node: its values, its linked nodes, the nodes most like it and its likely links.

import { saveButton } from "./csv.js";
import { cellOf, columns, groupsColumn, isSample, map, nameOf, namesColumn, report, scored } from "./data.js";
import { action, byId, fill, html, isolated, remark, table } from "./dom.js";
import { idBeside, nodeList } from "./lists.js";
import { change, state, watch } from "./state.js";
import { grouped } from "./words.js";

const FIRST_LINKS = 5;
const WAYS = { out: ["→", "to"], in: ["←", "from"], mutual: ["↔", "both ways"] };

function values(point) {
  const fit = map.fits[point] / 100;
  const place = fit < 0.05 ? ", on its border" : "";
  const row = column => [column.name, cellOf(column, point) + (column === groupsColumn ? place : "")];
  return table(columns.filter(column => column !== namesColumn && cellOf(column, point)).map(row));
}

function doubt(point) {
  const found = report.doubts?.nodes.find(node => node.point === point);
  const text = found && `Its ${report.doubts.label} looks wrong: the rest of the network points to ${found.likelier}.`;
  return found && html("p", { class: "doubt" }, text);
}

function section(title, point, items, ...notes) {
  const save = items.length > 0 && saveButton(`${title} ${nameOf(point)}`, () => items);
  const list = items.length > 0 && nodeList(title, items, FIRST_LINKS);
  return [html("div", { class: "line" }, html("h3", {}, title), save), list, notes];
}

function linkItem(other, relation) {
  if (!relation) return { point: other };
  const [arrow, direction] = WAYS[relation.direction] ?? [];
  const sign = relation.negative ? "negative" : "";
  const note = [arrow, direction, relation.type && `${direction ? "· " : ""}${relation.type}`, sign];
  const more = { direction: direction ?? "", "link type": relation.type, sign };
  return { point: other, note: note.filter(Boolean).join(" "), more };
}

function linked(point) {
  const items = map.links[point].map((other, at) => linkItem(other, map.relations[map.ways[point]?.[at]]));
  const [listed, all] = [new Set(map.links[point]).size, map.degrees[point]];
  const some = listed < all && remark(`This page holds ${grouped(listed)} of its ${grouped(all)} linked nodes.`);
  return section("Linked nodes", point, items, some, !items.length && !all && remark("It has no links."));
}

function similar(point) {
  const item = ({ point, score }) => ({ point, figure: score.toFixed(2), more: { similarity: score } });
  const items = scored(map.similar[point]).map(item);
  const title = isSample ? "Most similar in the sample" : "Most similar";
  return section(title, point, items, !items.length && remark("No other node is much like it."));
}

function suggested(point) {
  const items = (map.suggested[point] ?? []).map((other, at) => ({ point: other, more: { rank: at + 1 } }));
  return items.length > 0 && section(isSample ? "Suggested links in the sample" : "Suggested links", point, items);
}

function close() {
  const hadFocus = byId("details").contains(document.activeElement);
  change({ selected: -1 });
  if (hadFocus) byId(state.query ? "search" : "marks").focus({ preventScroll: true });
}

function showPanel() {
  const [panel, point] = [byId("details"), state.selected];
  panel.hidden = point < 0;
  if (point < 0) return fill(panel);
  const name = html("h2", { class: "name", id: "node-name", tabindex: -1 }, isolated(nameOf(point)));
  const head = html("div", { class: "line" }, name, action("Close", close));
  const id = idBeside(point) && remark(isolated(idBeside(point)));
  fill(panel, head, id, doubt(point), values(point), linked(point), similar(point), suggested(point));
  name.focus({ preventScroll: true });
  byId("side").scrollTop = 0;
  const { top } = name.getBoundingClientRect();
  if (top < 0 || top > innerHeight - Math.min(panel.offsetHeight, innerHeight / 2)) {
    // Where the panel stands beside the map both come into view, and under it the panel does.
    (byId("side").offsetLeft > byId("plot").offsetLeft ? byId("explorer") : panel).scrollIntoView();
  }
}

export function startPanel() {
  watch(["selected", "choices"], showPanel);
  addEventListener("keydown", event => event.key === "Escape" && event.target !== byId("search") && close());
}
