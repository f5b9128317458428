// Writes names on the map: the nodes' own where few are in view, and else the groups'.

import { camera } from "./camera.js";
import { groupsColumn, map, nameOf } from "./data.js";
import { byId, themed } from "./dom.js";
import { shown, state } from "./state.js";
import { shortened } from "./words.js";

const MOST_NAMED = 60;
const LINE = 16;
const bestLinked = [...map.ids.keys()].sort((a, b) => map.degrees[b] - map.degrees[a]);

// A member amid many others. The mean of a group that lies in two parts would be in neither.
function heart(members) {
  const some = members.filter((_, at) => at % Math.ceil(members.length / 150) === 0);
  const spread = a => some.reduce((sum, b) => sum + Math.hypot(map.x[a] - map.x[b], map.y[a] - map.y[b]) ** 0.3, 0);
  const spreads = some.map(spread);
  return some[spreads.indexOf(Math.min(...spreads))];
}

export const membersOf = (groupsColumn?.values ?? []).map(() => []);
for (const [point, group] of groupsColumn?.codes.entries() ?? []) membersOf[group]?.push(point);
const hearts = membersOf.map(heart);

// Writes each text that finds room, and returns those.
export function drawNames(pen, view) {
  const isShown = point => point >= 0 && (!shown.lit || shown.lit[point]) && camera.isInView(point, view);
  const [boxes, written] = [[], []];
  const write = (lines, point, shifts, weight) => {
    pen.font = `${weight} ${view.width < 500 ? 11 : 12.5}px ${getComputedStyle(document.body).fontFamily}`;
    const [x, y] = camera.position(point, view);
    const [half, height] = [Math.max(...lines.map(line => pen.measureText(line).width)) / 2 + 3, LINE * lines.length];
    const middle = Math.min(Math.max(x, half), view.width - half);
    const overlaps = level => box =>
      Math.abs(box.middle - middle) < box.half + half && Math.abs(box.level - level) < (box.height + height) / 2;
    const level = shifts.map(shift => y + shift).find(level => !boxes.some(overlaps(level)));
    if (level === undefined) return;
    boxes.push({ middle, half, level, height });
    for (const [at, line] of lines.entries()) {
      const place = [middle, level + LINE * (at + 0.5) - height / 2];
      pen.strokeText(line, ...place);
      pen.fillText(line, ...place);
    }
    written.push(lines.join(", "));
  };
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4, globalAlpha: 1 });
  Object.assign(pen, { strokeStyle: themed("--card"), fillStyle: themed("--ink") });
  const beside = [view.radius + 12, -view.radius - 12];
  if (state.selected >= 0 && camera.isInView(state.selected, view)) {
    write([shortened(nameOf(state.selected), 40)], state.selected, beside, 700);
  }
  if (!byId("named").checked) return written;
  const visible = bestLinked.filter(point => point !== state.selected && isShown(point));
  if (visible.length <= MOST_NAMED) {
    for (const point of visible) write([shortened(nameOf(point), 28)], point, beside, 400);
  } else if (state.selected < 0) {
    const length = view.width < 500 ? 20 : 32;
    for (const [group, point] of hearts.entries()) {
      const name = groupsColumn.values[group];
      // Segments often differ only in the last part of their names.
      const lines = (name.length > length ? name.split(", ").slice(0, 3) : [name]).map(line => shortened(line, length));
      if (isShown(point)) write(lines, point, [0, LINE, -LINE], 600);
    }
  }
  return written;
}
