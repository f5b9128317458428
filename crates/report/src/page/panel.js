// The selected node: its values, its linked nodes, the nodes most like it and its likely links.

import { columns, firstLinks, groupsColumn, isSample, map, nameOf, namesColumn, scored } from "./data.js";
import { action, byId, fill, html, isolated, remark, table } from "./dom.js";
import { idBeside, nodeList, saveNodes } from "./lists.js";
import { cellOf, report } from "./report.js";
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
  const save = items.length > 0 && saveNodes(`${title} ${nameOf(point)}`, () => items);
  const list = items.length > 0 && nodeList(title, items, FIRST_LINKS);
  return [html("div", { class: "line" }, html("h3", {}, title), save), list, notes];
}

function wayOf(relation) {
  if (!relation) return {};
  const [arrow, direction] = WAYS[relation.direction] ?? [];
  const sign = relation.negative ? "negative" : "";
  const note = [arrow, direction, relation.type && `${direction ? "· " : ""}${relation.type}`, sign];
  const more = { direction: direction ?? "", "link type": relation.type, sign };
  return { note: note.filter(Boolean).join(" "), more };
}

// `link` is its row in the columns of the links.
function linkItem(point, relation, link) {
  const { note, more } = wayOf(relation);
  const cells = map.link_columns.map(column => [column.name, cellOf(column, link)]);
  const told = [note, ...cells.map(([name, cell]) => cell && `${name} ${cell}`)];
  return { point, link, note: told.filter(Boolean).join(" · "), more: { ...more, ...Object.fromEntries(cells) } };
}

function linked(point) {
  const item = (other, at) => linkItem(other, map.relations[map.ways[point]?.[at]], firstLinks[point] + at);
  const [items, scale] = [map.links[point].map(item), map.link_columns.find(column => column.kind === "scale")];
  if (scale) items.sort((a, b) => scale.codes[b.link] - scale.codes[a.link]);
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
  const mean = columns[map.mean_column];
  const item = ([point, reason], at) => {
    const rating = cellOf(mean, point) && `${mean.name} ${cellOf(mean, point)} from ${grouped(map.degrees[point])}`;
    const why = map.reasons[reason];
    return { point, note: [why, rating].filter(Boolean).join(" · "), more: { rank: at + 1, why } };
  };
  const items = (map.suggested[point] ?? []).map(item);
  return items.length > 0 && section(isSample ? "Suggested links in the sample" : "Suggested links", point, items);
}

function close() {
  const hadFocus = byId("details").contains(document.activeElement);
  if (hadFocus) byId(state.query ? "search" : "marks").focus({ preventScroll: true });
  change({ selected: -1 });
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
  addEventListener("keydown", event => event.key === "Escape" && !event.target.matches?.("[type=search]") && close());
}
