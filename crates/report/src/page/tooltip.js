// The name and first values of the node under the pointer.

import { camera } from "./camera.js";
import { columns, hasNamesake, nameOf, namesColumn } from "./data.js";
import { byId, fill, html, isolated, remark, table } from "./dom.js";
import { idBeside } from "./lists.js";
import { cellOf } from "./report.js";
import { state, watch } from "./state.js";
import { shortened } from "./words.js";

const TOOLTIP_ROWS = 6;

function showTooltip() {
  const [tooltip, point] = [byId("tooltip"), state.hovered];
  byId("marks").classList.toggle("pointing", point >= 0);
  tooltip.hidden = point < 0 || !camera.isInView(point, camera.view());
  if (tooltip.hidden) return;
  const filled = [...new Set([state.column, ...columns])].filter(column => cellOf(column, point));
  const rows = filled.filter(column => column !== namesColumn).slice(0, TOOLTIP_ROWS);
  const row = column => [column.name, shortened(cellOf(column, point), 80)];
  const id = hasNamesake(point) && remark(isolated(idBeside(point)));
  fill(tooltip, html("div", { class: "name" }, isolated(nameOf(point))), id, table(rows.map(row)));
  const [x, y] = camera.position(point);
  const beside = (at, size, room) => Math.max(4, at + 14 + size > room ? at - 14 - size : at + 14);
  tooltip.style.left = `${beside(x, tooltip.offsetWidth, camera.box.clientWidth)}px`;
  tooltip.style.top = `${beside(y, tooltip.offsetHeight, camera.box.clientHeight)}px`;
}

export const startTooltip = () => watch(["hovered"], showTooltip);
