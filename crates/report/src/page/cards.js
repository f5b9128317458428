// The cards under the map: first the answers, then how they came about.

import { bar, curve, heatMap, scoreBars } from "./charts.js";
import { saveButton } from "./csv.js";
import { report } from "./data.js";
import { byId, card, fill, html, isolated, remark, tableRow } from "./dom.js";
import { groupsCard } from "./groups.js";
import { nodeList, paged } from "./lists.js";

const FIRST_ROWS = 10;
const FIRST_DOUBTS = 7;

function influencesCard({ label, columns, note }) {
  const most = Math.max(...columns.map(([, loss]) => loss));
  const row = ([name, loss]) => [isolated(name), bar(loss / most, "--accent", loss.toFixed(3), name)];
  return card(`What predicts ${label}`, html("div", { class: "scores" }, columns.map(row)), remark(note));
}

function doubtsCard({ label, nodes, note }) {
  const item = ({ point, given, likelier }) => {
    const more = { given, likelier };
    return { point, note: `is given as ${given}; looks like ${likelier}`, more };
  };
  const [title, items] = [`Where ${label} looks wrong`, nodes.map(item)];
  const list = html("div", { "data-arrows": "" }, nodeList(title, items, FIRST_DOUBTS));
  return card(title, items.length > 0 && [list, saveButton(title, () => items)], remark(note));
}

function tableCard({ title, rows, notes }) {
  const [body, remarks] = [html("table", { class: "ruled" }), html("div", { class: "remarks" })];
  return card(title, body, paged(body, rows, FIRST_ROWS, tableRow), remarks, paged(remarks, notes, FIRST_ROWS, remark));
}

export function showCards() {
  const { influences, doubts, scores, score_notes: notes, curves, attention, tables } = report;
  fill(byId("groups-card"), groupsCard());
  fill(
    byId("answers"),
    influences && influencesCard(influences),
    doubts && doubtsCard(doubts),
    (scores.length > 0 || notes.length > 0) &&
      card("Scores", scores.length > 0 && scoreBars(scores), notes.map(remark)),
  );
  fill(
    byId("cards"),
    tables.map(tableCard),
    curves.length > 0 && card("Losses", html("div", { class: "curves" }, curves.map(curve))),
    attention && card("Attention between fields", heatMap(attention)),
  );
}
