// The search box, and its matches.

import { saveButton } from "./csv.js";
import { isSample, map } from "./data.js";
import { action, byId, fill } from "./dom.js";
import { idBeside, nodeList } from "./lists.js";
import { change, choose, shown, state, watch } from "./state.js";
import { counted } from "./words.js";

const FIRST_MATCHES = 10;

// The list folds away while a node is open, so that its panel is in view.
function unfold(isOpen) {
  byId("results").hidden = !isOpen;
  const toggle = byId("unfold");
  if (!toggle) return;
  toggle.textContent = isOpen ? "Hide" : "Show";
  toggle.setAttribute("aria-expanded", isOpen);
}

function showResults() {
  const { matches } = shown;
  if (byId("search").value !== state.query) byId("search").value = state.query;
  const item = point => ({ point, note: idBeside(point), figure: counted(map.degrees[point], "link") });
  const count = matches?.length ? counted(matches.length, "match", "matches") : "No matches";
  const items = matches?.map(item) ?? [];
  fill(byId("count"), matches && `${count}${isSample ? " in the sample" : ""}`);
  fill(byId("results"), items.length > 0 && nodeList("Matches", items, FIRST_MATCHES));
  const toggle = action("", () => unfold(byId("results").hidden), { id: "unfold", "aria-controls": "results" });
  fill(byId("result-actions"), items.length > 0 && [toggle, saveButton(`matches of ${state.query}`, () => items)]);
  unfold(true);
}

export function startResults() {
  watch(["query"], showResults);
  watch(["selected", "choices"], () => unfold(state.selected < 0));
  byId("search").oninput = event => change({ query: event.target.value });
  byId("search").onkeydown = event => {
    if (event.key === "ArrowDown") unfold(true);
    if (event.key === "Enter" && shown.matches?.length) choose(shown.matches[0]);
  };
}
