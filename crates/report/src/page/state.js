// What the reader has chosen, and what follows from it.

import { colouring, isColourful } from "./colours.js";
import { colourable, map } from "./data.js";
import { searcher } from "./search.js";

// `selected` and `hovered` are points, and `only` is a shade; -1 stands for none.
export const OPENING = { selected: -1, query: "", column: colourable.find(isColourful), only: -1 };
export const state = { ...OPENING, hovered: -1, choices: 0 };
const everyPoint = [...map.ids.keys()];
// `matches` is null without a query. The `selection` is what the query and the legend both let pass, and `lit` tells
// that for each point; it is null where neither is used.
export const shown = { colouring: colouring(state.column), matches: null, selection: everyPoint, lit: null };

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

const idColumn = { kind: "names", values: map.ids, codes: everyPoint };
const findPoints = searcher([idColumn, ...map.columns.filter(column => column.kind !== "groups")], map.ids.length);

// The best matches first, and of those the best linked.
function matching(query) {
  const { matches, grades } = findPoints(query);
  const isTyped = point => Number(map.ids[point] === query);
  return matches.sort((a, b) => isTyped(b) - isTyped(a) || grades[b] - grades[a] || map.degrees[b] - map.degrees[a]);
}

watch(["column"], () => {
  shown.colouring = colouring(state.column);
});

watch(["query"], () => {
  shown.matches = state.query.trim() ? matching(state.query.trim()) : null;
});

watch(["column", "query", "only"], () => {
  if (!shown.colouring.shades[state.only]) state.only = -1;
  const isChosen = point => state.only < 0 || shown.colouring.shadesOf(point).includes(state.only);
  shown.selection = (shown.matches ?? everyPoint).filter(isChosen);
  shown.lit = shown.matches || state.only >= 0 ? new Uint8Array(map.ids.length) : null;
  if (shown.lit) for (const point of shown.selection) shown.lit[point] = 1;
});
