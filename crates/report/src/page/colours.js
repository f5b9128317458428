// A colouring sorts the points into groups: `groupOf[point]` is a place in `groups`.

const PALETTE = [
  "#4269d0", "#efb118", "#ff725c", "#3ca951", "#a463f2", "#2fb8c6", "#ff8ab7", "#9c6b4e", "#a3c93a",
  "#97bbf5", "#c2255c", "#0b7a6b", "#e8790c", "#5f3dc4", "#d9b48f", "#6cc5a0", "#7d7a12",
];
const RAMP = ["#f4c63d", "#8ccb4f", "#35b779", "#21918c", "#31688e", "#5b4aa8", "#8b2f97"];
const OTHER = "#8b93a1";
const BLANK = "#c3c8d1";

function colouring(column) {
  const counts = column.values.map(() => 0);
  for (const code of column.codes) if (code >= 0) counts[code]++;
  const groups = column.kind === "scale" ? ranges(column.values, counts) : commonest(column.values);
  const groupOfCode = column.values.map((_, code) => groups.findLastIndex(group => group.first <= code));
  groups.push({ name: "(blank)", colour: BLANK });
  const groupOf = column.codes.map(code => (code < 0 ? groups.length - 1 : groupOfCode[code]));
  for (const group of groups) group.count = 0;
  for (const group of groupOf) groups[group].count++;
  return { groups, groupOf };
}

function commonest(values) {
  const groups = values.slice(0, PALETTE.length).map((name, first) => ({ name, first, colour: PALETTE[first] }));
  const rest = values.length - groups.length;
  const name = rest === 1 ? values.at(-1) : `(${grouped(rest)} other values)`;
  return rest ? [...groups, { name, first: groups.length, colour: OTHER }] : groups;
}

// Ranges of about equal counts, so that a few huge values cannot take the whole ramp.
function ranges(values, counts) {
  const groups = [];
  let left = counts.reduce((sum, count) => sum + count, 0);
  for (let code = 0; code < values.length; ) {
    const first = code;
    const share = values.length <= RAMP.length ? 1 : left / (RAMP.length - groups.length);
    for (let taken = 0; taken < share && code < values.length; code++) {
      taken += counts[code];
      left -= counts[code];
    }
    groups.push({ first, name: code - first > 1 ? `${values[first]} to ${values[code - 1]}` : values[first] });
  }
  const spread = (RAMP.length - 1) / Math.max(groups.length - 1, 1);
  return groups.map((group, at) => ({ ...group, colour: RAMP[Math.round(at * spread)] }));
}

function degreeColumn() {
  const degrees = [...new Set(map.degrees)].sort((a, b) => a - b);
  const codes = new Map(degrees.map((degree, code) => [degree, code]));
  return { name: "neighbours", kind: "scale", values: degrees.map(grouped), codes: map.degrees.map(d => codes.get(d)) };
}

