// Opens a node from a row of any list, and leads back to that row after Back or Escape.

import { byId } from "./dom.js";
import { choose, state, watch } from "./state.js";

// The row, the node that was open before it, and how far the page was scrolled.
let departure = null;

function openRow({ target }) {
  const row = target.closest("[data-point]");
  if (!row) return;
  const from = byId("details").contains(row) ? departure : { row, before: state.selected, scrolled: scrollY };
  choose(Number(row.dataset.point));
  departure = from;
}

// A choice is a step forward. Only Back, Escape and Close change the node without one.
function goBack() {
  if (!departure || (state.selected >= 0 && state.selected !== departure.before)) return;
  const { row, scrolled } = departure;
  departure = null;
  if (!row.offsetParent) return;
  scrollTo(0, scrolled);
  row.focus();
}

export function startOrigin() {
  addEventListener("click", openRow);
  watch(["choices"], () => {
    departure = null;
  });
  watch(["selected"], goBack);
}
