// The choice of colours, and what they stand for.

import { saveButton } from "./csv.js";
import { colourable, isSample } from "./data.js";
import { byId, dot, fill, html, isolated, remark, soft } from "./dom.js";
import { change, shown, state, watch } from "./state.js";
import { grouped } from "./words.js";

function legendRow({ name, colour, count }, shade) {
  const onclick = () => change({ only: state.only === shade ? -1 : shade });
  const row = { class: "row", title: "Show only these", "data-shade": shade, tabindex: -1, onclick };
  const text = html("span", { class: "text" }, isolated(name));
  return count > 0 && html("li", {}, html("button", row, dot(colour), text, soft(grouped(count))));
}

function showLegend() {
  byId("colour").selectedIndex = colourable.indexOf(state.column);
  fill(byId("legend"), shown.colouring.shades.map(legendRow));
  byId("legend").querySelector("button")?.setAttribute("tabindex", 0);
}

function showChoice() {
  const { shades, shadeOf } = shown.colouring;
  for (const row of byId("legend").querySelectorAll("button")) {
    row.setAttribute("aria-pressed", Number(row.dataset.shade) === state.only);
  }
  const items = () => shadeOf.flatMap((shade, point) => (state.only < 0 || shade === state.only ? { point } : []));
  const [name, text] = state.only < 0 ? ["nodes", "Save all as CSV"] : [shades[state.only].name, "Save these as CSV"];
  fill(
    byId("legend-actions"),
    isSample && remark("The counts are those of the sample."),
    saveButton(name, items, text),
  );
}

export function startLegend() {
  const option = column => html("option", {}, column.name);
  fill(byId("colour"), colourable.map(option));
  byId("colour").onchange = event => change({ column: colourable[event.target.selectedIndex], only: -1 });
  watch(["column"], showLegend);
  watch(["column", "only"], showChoice);
  showLegend();
  showChoice();
}
