// The choice of colours, what they stand for, and how many of the matches have each.

import { colourable } from "./data.js";
import { byId, dot, fill, html, isolated, soft } from "./dom.js";
import { change, shown, state, watch } from "./state.js";
import { grouped } from "./words.js";

function legendRow({ name, colour, count }, shade) {
  const onclick = () => change({ only: state.only === shade ? -1 : shade });
  const row = { class: "row", title: "Show only these", "data-shade": shade, tabindex: -1, onclick };
  const text = html("span", { class: "text" }, isolated(name));
  return count > 0 && html("li", {}, html("button", row, dot(colour), text, soft()));
}

function showLegend() {
  byId("colour").selectedIndex = colourable.indexOf(state.column);
  fill(byId("legend"), shown.colouring.shades.map(legendRow));
  byId("legend").querySelector("button")?.setAttribute("tabindex", 0);
}

function showCounts() {
  const { shades, countsAmong } = shown.colouring;
  const found = shown.matches && countsAmong(shown.matches);
  for (const row of byId("legend").querySelectorAll("button")) {
    const shade = Number(row.dataset.shade);
    row.setAttribute("aria-pressed", shade === state.only);
    row.classList.toggle("soft", found?.[shade] === 0);
    fill(row.lastChild, found && `${grouped(found[shade])} of `, grouped(shades[shade].count));
  }
}

export function startLegend() {
  const option = column => html("option", {}, column.name);
  fill(byId("colour"), colourable.map(option));
  byId("colour").onchange = event => change({ column: colourable[event.target.selectedIndex], only: -1 });
  watch(["column"], showLegend);
  watch(["column", "query", "only"], showCounts);
  showLegend();
  showCounts();
}
