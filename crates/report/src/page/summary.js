// The heading, and the findings in plain words.

import { isSample, map, report } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { grouped } from "./words.js";

const FIRST_SENTENCES = 4;

function finding(heading) {
  const item = ([, sentence]) => html("li", {}, sentence);
  const items = report.summary.filter(([own]) => own === heading).map(item);
  const rest = items.length > FIRST_SENTENCES + 1 ? items.splice(FIRST_SENTENCES) : [];
  const more = rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), html("ul", {}, rest));
  return html("div", {}, html("h2", {}, heading), html("ul", {}, items), more);
}

export function showSummary() {
  document.title = `${report.title} · nettention report`;
  fill(byId("title"), report.title);
  fill(byId("subtitle"), report.subtitle);
  const fact = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  fill(byId("facts"), report.facts.map(fact));
  fill(byId("summary"), [...new Set(report.summary.map(([heading]) => heading))].map(finding));
  byId("summary").hidden = !report.summary.length;
  const sample = `The map shows a sample of ${grouped(map.ids.length)} of the ${grouped(map.total)} nodes. `;
  const reading = "Each dot is a node; click one to open it. Close dots are similar, and long distances say little.";
  fill(byId("caption"), isSample && html("strong", {}, sample), reading);
}
