// The cards that need no map: first the answers, then how they came about.

import { bar, curve, heatMap, scoreBars } from "./charts.js";
import { diagramCard } from "./diagram.js";
import { byId, card, fill, html, isolated, paged, remark, tableRow } from "./dom.js";
import { chartCard } from "./lines.js";
import { rankingCard } from "./ranking.js";
import { report } from "./report.js";
import { brief } from "./words.js";

const FIRST_ROWS = 10;

function influencesCard({ label, columns, note }) {
  const most = Math.max(...columns.map(([, loss]) => loss));
  const row = ([name, loss]) => [isolated(name), bar(loss / most, "--accent", brief(loss), name)];
  return card(`What predicts ${label}`, html("div", { class: "scores" }, columns.map(row)), remark(note));
}

function tableCard({ title, rows, notes }) {
  const [body, remarks] = [html("table", { class: "ruled" }), html("div", { class: "remarks" })];
  return card(title, body, paged(body, rows, FIRST_ROWS, tableRow), remarks, paged(remarks, notes, FIRST_ROWS, remark));
}

export function showCards() {
  const { charts, list, influences, scores, score_notes: notes, diagram, curves, attention, tables } = report;
  fill(byId("charts"), charts.map(chartCard));
  fill(byId("ranking"), list && rankingCard(list));
  fill(
    byId("answers"),
    influences && influencesCard(influences),
    (scores.length > 0 || notes.length > 0) &&
      card("Scores", scores.length > 0 && scoreBars(scores), notes.map(remark)),
  );
  fill(byId("database"), diagram && diagramCard(diagram));
  fill(
    byId("cards"),
    tables.map(tableCard),
    curves.length > 0 && card("Losses", html("div", { class: "curves" }, curves.map(curve))),
    attention && card("Attention between fields", heatMap(attention)),
  );
}
