// The search box, and the selection that it makes together with the legend.

import { isSample, map } from "./data.js";
import { action, byId, fill, isolated } from "./dom.js";
import { nodeList, saveNodes } from "./lists.js";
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

function selectionInWords() {
  const { length } = shown.selection;
  const [one, many] = shown.matches ? ["match", "matches"] : ["node", "nodes"];
  const shade = shown.colouring.shades[state.only];
  const where = shade && ` where ${state.column.name} ${state.column.kind === "tags" ? "has" : "is"} ${shade.name}`;
  return `${length ? counted(length, one, many) : `No ${many}`}${isSample ? " in the sample" : ""}${where ?? ""}`;
}

function clearSelection() {
  change({ query: "", only: -1 });
  byId("search").focus({ preventScroll: true });
}

function showResults() {
  const { selection, matches, lit } = shown;
  if (byId("search").value !== state.query) byId("search").value = state.query;
  const item = point => ({ point, figure: counted(map.degrees[point], "link") });
  const [words, isListed] = [selectionInWords(), matches && selection.length > 0];
  fill(byId("count"), isolated(words));
  fill(byId("results"), isListed && nodeList("Matches", selection.map(item), FIRST_MATCHES));
  fill(
    byId("result-actions"),
    isListed && action("", () => unfold(byId("results").hidden), { id: "unfold", "aria-controls": "results" }),
    lit && action("Clear", clearSelection, { id: "clear" }),
    selection.length > 0 && saveNodes(words, () => selection.map(item)),
  );
  unfold(true);
}

export function startResults() {
  watch(["column", "query", "only"], showResults);
  watch(["selected", "choices"], () => unfold(state.selected < 0));
  byId("search").oninput = event => change({ query: event.target.value });
  byId("search").onkeydown = event => {
    if (event.key === "ArrowDown") unfold(true);
    if (event.key === "Enter" && shown.matches && shown.selection.length) choose(shown.selection[0]);
  };
  showResults();
}
