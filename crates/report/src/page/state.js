// What the reader has chosen, and what follows from it.

import { colouring, isColourful } from "./colours.js";
import { colourable } from "./data.js";
import { find } from "./search.js";

// `selected` and `hovered` are points, and `only` is a shade; -1 stands for none.
export const OPENING = { selected: -1, query: "", column: colourable.find(isColourful), only: -1 };
export const state = { ...OPENING, hovered: -1, choices: 0 };
// `matches` is null without a query, and `lit` is null where no point is faded.
export const shown = { colouring: colouring(state.column), matches: null, lit: null };

const watchers = [];

// `react` runs after each change of one of `keys`.
export function watch(keys, react) {
  watchers.push({ keys, react });
}

export function change(patch) {
  const changed = Object.keys(patch).filter(key => state[key] !== patch[key]);
  Object.assign(state, patch);
  for (const { keys, react } of watchers) if (keys.some(key => changed.includes(key))) react();
}

// Choices are counted, so that choosing the open node again also brings its panel into view.
export const choose = point => change({ selected: point, hovered: -1, choices: state.choices + 1 });

export const colourOf = point => shown.colouring.shades[shown.colouring.shadeOf[point]].colour;

watch(["column"], () => {
  shown.colouring = colouring(state.column);
});

watch(["query"], () => {
  shown.matches = state.query.trim() ? find(state.query.trim()) : null;
});

watch(["column", "query", "only"], () => {
  if (!shown.colouring.shades[state.only]) state.only = -1;
  const found = shown.matches && new Set(shown.matches);
  const isLit = (shade, point) => (!found || found.has(point)) && (state.only < 0 || shade === state.only);
  shown.lit = found || state.only >= 0 ? Uint8Array.from(shown.colouring.shadeOf, isLit) : null;
});
