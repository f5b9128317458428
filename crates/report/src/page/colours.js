// A colouring sorts the points into shades, of which the last is blank. A point with tags is in several, and
// `shadeOf[point]` is the one that it is drawn in.

import { grouped } from "./words.js";

const PALETTE = `#4269d0 #efb118 #ff725c #3ca951 #a463f2 #2fb8c6 #ff8ab7 #9c6b4e #a3c93a
  #97bbf5 #c2255c #0b7a6b #e8790c #6f4fd8 #d9b48f #6cc5a0 #7d7a12`.split(/\s+/);
const RAMP = ["#f4c63d", "#8ccb4f", "#35b779", "#21918c", "#3b74a8", "#6552bd", "#9c36a9"];

export const paletteColour = place => PALETTE[place % PALETTE.length];

export function colouring(column) {
  const counts = column.values.map(() => 0);
  for (const code of column.codes) if (code >= 0) counts[code]++;
  const { named, ofCodes } = column.kind === "tags" ? byTags(column.values, counts) : byValues(column, counts);
  const blank = [named.length];
  const shadesOf = point => ofCodes[column.codes[point]] ?? blank;
  const countsAmong = points => {
    const found = [...named, null].map(() => 0);
    for (const point of points) for (const shade of shadesOf(point)) found[shade]++;
    return found;
  };
  const all = countsAmong(column.codes.keys());
  const shades = [...named, { name: "(blank)", colour: "--blank" }].map((shade, at) => ({ ...shade, count: all[at] }));
  return { shades, shadesOf, countsAmong, shadeOf: column.codes.map((_, point) => shadesOf(point)[0]) };
}

function byValues({ kind, values, colours }, counts) {
  const given = colours?.map((colour, first) => ({ name: values[first], first, colour }));
  const named = given ?? (kind === "scale" ? ranges(values, counts) : commonest(values));
  return { named, ofCodes: values.map((_, code) => [named.findLastIndex(shade => shade.first <= code)]) };
}

// A point is drawn in the rarest of its tags that has a colour, which says most about it.
function byTags(values, counts) {
  const lists = values.map(value => [...new Set(value.split(/\s*[|;]\s*/).filter(Boolean))]);
  const totals = new Map();
  for (const [code, tags] of lists.entries()) {
    for (const tag of tags) totals.set(tag, (totals.get(tag) ?? 0) + counts[code]);
  }
  const tags = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  const places = new Map(tags.map((tag, place) => [tag, Math.min(place, PALETTE.length)]));
  const telling = shade => (shade < PALETTE.length ? shade : -1);
  const shadesIn = list => [...new Set(list.map(tag => places.get(tag)))].sort((a, b) => telling(b) - telling(a));
  return { named: commonest(tags), ofCodes: lists.map(list => (list.length ? shadesIn(list) : null)) };
}

// A colour for each group. Past the palette, it takes the one whose groups it touches least, or else lies farthest from.
export function coloursApart({ values, codes }, { x, y }) {
  const cells = values.map(() => new Set());
  for (const [point, code] of codes.entries()) cells[code]?.add((x[point] >> 11) * 32 + (y[point] >> 11));
  const rooms = PALETTE.map(() => new Set());
  const distance = (a, b) => Math.hypot((a >> 5) - (b >> 5), (a & 31) - (b & 31));
  const nearness = (own, room) => {
    let sum = 0;
    for (const cell of own) for (const other of room) sum += (1 + distance(cell, other)) ** -4;
    return sum;
  };
  return cells.map((own, group) => {
    const costs = group < PALETTE.length ? null : rooms.map(room => nearness(own, room));
    const place = costs?.indexOf(Math.min(...costs)) ?? group;
    for (const cell of own) rooms[place].add(cell);
    return PALETTE[place];
  });
}

// Whether a third of the points or more get a colour that is not grey.
export function isColourful(column) {
  const { shades, shadeOf } = colouring(column);
  return 3 * shadeOf.filter(shade => !shades[shade].colour.startsWith("--")).length >= shadeOf.length;
}

function commonest(values) {
  const shades = values.slice(0, PALETTE.length).map((name, first) => ({ name, first, colour: paletteColour(first) }));
  const rest = values.length - shades.length;
  const name = rest === 1 ? values.at(-1) : `(${grouped(rest)} other values)`;
  return rest ? [...shades, { name, first: shades.length, colour: "--other" }] : shades;
}

// Ranges of about equal counts, so that a few huge values cannot take the whole ramp.
function ranges(values, counts) {
  const [shades, write] = [[], writer(values)];
  let left = counts.reduce((sum, count) => sum + count, 0);
  for (let code = 0; code < values.length; ) {
    const first = code;
    const share = values.length <= RAMP.length ? 1 : left / (RAMP.length - shades.length);
    for (let taken = 0; taken < share && code < values.length; code++) {
      taken += counts[code];
      left -= counts[code];
    }
    const [low, high] = [write(values[first]), write(values[code - 1])];
    shades.push({ first, name: low === high ? low : `${low} to ${high}` });
  }
  const spread = (RAMP.length - 1) / Math.max(shades.length - 1, 1);
  return shades.map((shade, at) => ({ ...shade, colour: RAMP[Math.round(at * spread)] }));
}

// Plain numbers lose their long fractions, and get commas unless they could be years. Dates stay as they are.
function writer(values) {
  const useGrouping = values.some(text => Math.abs(Number(text)) >= 10000);
  return text => {
    if (!/^-?\d+(\.\d{4,})?$/.test(text) || text.length > 24) return text;
    const digits = Math.abs(Number(text)) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 3 };
    return Number(text).toLocaleString("en-US", { useGrouping, ...digits });
  };
}
