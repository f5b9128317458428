// A colouring sorts the points into shades: `shadeOf[point]` is a place in `shades`, of which the last is blank.

import { grouped } from "./words.js";

const PALETTE = `#4269d0 #efb118 #ff725c #3ca951 #a463f2 #2fb8c6 #ff8ab7 #9c6b4e #a3c93a
  #97bbf5 #c2255c #0b7a6b #e8790c #6f4fd8 #d9b48f #6cc5a0 #7d7a12`.split(/\s+/);
const RAMP = ["#f4c63d", "#8ccb4f", "#35b779", "#21918c", "#3b74a8", "#6552bd", "#9c36a9"];

export const paletteColour = place => PALETTE[place % PALETTE.length];

export function colouring(column) {
  const counts = column.values.map(() => 0);
  for (const code of column.codes) if (code >= 0) counts[code]++;
  // Groups are named on the map, so they can share colours.
  const most = column.kind === "groups" ? Infinity : PALETTE.length;
  const named = column.kind === "scale" ? ranges(column.values, counts) : commonest(column.values, most);
  const shadeOfCode = column.values.map((_, code) => named.findLastIndex(shade => shade.first <= code));
  const shades = [...named, { name: "(blank)", colour: "--blank" }].map(shade => ({ ...shade, count: 0 }));
  const shadeOf = column.codes.map(code => (code < 0 ? named.length : shadeOfCode[code]));
  for (const shade of shadeOf) shades[shade].count++;
  return { shades, shadeOf };
}

// Whether a third of the points or more get a colour that is not grey.
export function isColourful(column) {
  const coloured = colouring(column).shades.filter(shade => !shade.colour.startsWith("--"));
  return 3 * coloured.reduce((sum, shade) => sum + shade.count, 0) >= column.codes.length;
}

function commonest(values, most) {
  const shades = values.slice(0, most).map((name, first) => ({ name, first, colour: paletteColour(first) }));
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
