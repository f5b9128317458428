// The card that describes each group.

import { camera } from "./camera.js";
import { groupsColumn, isSample, map } from "./data.js";
import { action, byId, card, dot, fill, html, isolated, paged, remark, soft } from "./dom.js";
import { nodeList, saveNodes } from "./lists.js";
import { membersOf } from "./names.js";
import { change, choose } from "./state.js";
import { counted, grouped, percent } from "./words.js";

const FIRST_GROUPS = 6;
const FIRST_MARKS = 4;

function showOnMap(group) {
  change({ column: groupsColumn, only: group, query: "" });
  choose(-1);
  camera.revealAll(membersOf[group]);
  byId("explorer").scrollIntoView();
  byId("marks").focus({ preventScroll: true });
}

function markLine([text, share, elsewhere]) {
  return html("li", {}, isolated(text), ": ", soft(`${percent(share)}, elsewhere ${percent(elsewhere)}`));
}

function linksSentence({ inside, outside, ties }) {
  if (inside + outside === 0) return "Its members have no links.";
  if (inside === 0 && ties.length === 0) return `Its members have ${counted(outside, "link")}.`;
  if (outside === 0) return "All of its links stay inside it.";
  const others = ties
    .slice(0, 2)
    .map(([group, edges]) => `“${groupsColumn.values[group]}” (${counted(edges, "link")})`);
  return `Of its links, ${percent(inside / (inside + outside))} stay inside. It links most to ${others.join(" and ")}.`;
}

function groupEntry([at, group]) {
  const name = groupsColumn.values[at];
  const typical = group.typical.slice(0, 3).map(point => ({ point }));
  const members = () => membersOf[at].map(point => ({ point, more: { fit: map.fits[point] / 100 } }));
  return html(
    "article",
    {},
    html("h3", {}, dot(groupsColumn.colours[at]), isolated(name)),
    remark(`${grouped(group.size)} of ${grouped(group.among)} ${group.noun}, ${percent(group.size / group.among)}`),
    html("ul", { class: "marks", "aria-label": "What sets it apart" }, group.marks.slice(0, FIRST_MARKS).map(markLine)),
    html("h4", {}, "Typical members"),
    nodeList(`Typical members of ${name}`, typical, 3),
    remark(linksSentence(group)),
    html(
      "div",
      { class: "line actions" },
      action("Show on the map", () => showOnMap(at), { "aria-label": `Show on the map: ${name}` }),
      saveNodes(name, members, isSample ? "Save the sample as CSV" : "Save CSV"),
    ),
  );
}

export function showGroups() {
  if (!groupsColumn) return;
  const grid = html("div", { id: "groups", "data-arrows": "" });
  const more = paged(grid, [...map.groups.entries()], FIRST_GROUPS, groupEntry);
  const about = "Each holds members that are alike, and is named by what sets most of them apart.";
  fill(byId("groups-card"), card("Groups", remark(about), grid, more));
}
