// What the map was given. A point is a position in its lists.

import { coloursApart } from "./colours.js";
import { cellOf, report } from "./report.js";

export const map = report.map;
export const isSample = map.total > map.ids.length;

function degreeColumn() {
  const degrees = [...new Set(map.degrees)].sort((a, b) => a - b);
  const places = new Map(degrees.map((degree, code) => [degree, code]));
  const codes = map.degrees.map(degree => places.get(degree));
  return { name: "linked nodes", kind: "scale", values: degrees.map(String), codes };
}

// The address and the saved lists know a column by its name.
function namedApart(all) {
  const taken = new Set();
  return all.map(column => {
    let name = column.name;
    for (let count = 2; taken.has(name); count++) name = `${column.name} (${count})`;
    taken.add(name);
    return { ...column, name };
  });
}

export const columns = namedApart([...map.columns, degreeColumn()]);
export const namesColumn = columns.find(column => column.kind === "names");
export const groupsColumn = columns.find(column => column.kind === "groups");
export const colourable = columns.filter(column => column.kind !== "text" && column.kind !== "names");

if (groupsColumn) groupsColumn.colours = coloursApart(groupsColumn, map);

export const nameOf = point => cellOf(namesColumn, point) || map.ids[point];

const bearers = new Map();
for (const point of map.ids.keys()) bearers.set(nameOf(point), (bearers.get(nameOf(point)) ?? 0) + 1);
export const hasNamesake = point => bearers.get(nameOf(point)) > 1;

// The columns of the links hold those of point 0, then those of point 1, and so on.
export const firstLinks = [0];
for (const links of map.links) firstLinks.push(firstLinks.at(-1) + links.length);

// A flat list in which each point is followed by a number in hundredths.
export const scored = (list = []) => list.flatMap((point, at) => (at % 2 ? [] : { point, score: list[at + 1] / 100 }));

const points = new Map(map.ids.map((id, point) => [id, point]));
export const pointOf = id => points.get(id) ?? -1;
