// The heading, and the findings in plain words.

import { byId, fill, html } from "./dom.js";
import { report } from "./report.js";

const FIRST_SENTENCES = 4;

function finding(heading, sentences) {
  const items = sentences.map(sentence => html("li", {}, sentence));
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
  const { summary, checks } = report;
  const sentences = heading => summary.filter(([own]) => own === heading).map(([, sentence]) => sentence);
  const findings = [...new Set(summary.map(([heading]) => heading))].map(heading =>
    finding(heading, sentences(heading)),
  );
  const doubtful = checks && finding("Worth checking", checks.length ? checks : ["Nothing looked doubtful."]);
  fill(byId("summary"), findings, doubtful);
}
