// The map: dots on one canvas, and edges, rings and names on a second above it.

import { camera } from "./camera.js";
import { isSample, map } from "./data.js";
import { byId, fill, html, themed } from "./dom.js";
import { drawDots, drawingOrder, solid } from "./dots.js";
import { drawNames } from "./names.js";
import { colourOf, shown, state, watch } from "./state.js";
import { grouped } from "./words.js";

const MOST_RINGS = 1000;
// Up to this many ends of edges, all are drawn.
const FEW_ENDS = 1000;
const isSparse = map.ids.length <= 200 && map.links.reduce((sum, links) => sum + links.length, 0) <= FEW_ENDS;
const [lower, upper] = [byId("points"), byId("marks")];
let [image, frame, dotsAreStale] = [null, 0, true];

const ringed = point => (point < 0 ? [] : map.links[point].slice(0, MOST_RINGS));

// The selected node and its linked nodes are drawn on top, so a click on one means that one.
export function pointAt(x, y) {
  const { left, top, scale, radius } = camera.view();
  const nearest = (points, reach) => {
    let [best, least] = [-1, reach ** 2];
    for (const point of points) {
      const square = (left + scale * map.x[point] - x) ** 2 + (top + scale * map.y[point] - y) ** 2;
      if (square <= least) [best, least] = [point, square];
    }
    return best;
  };
  const marked = state.selected < 0 ? [] : [state.selected, ...ringed(state.selected)];
  const onTop = nearest(marked, ringRadius(radius) + 1.5);
  if (onTop >= 0) return onTop;
  return nearest([...marked, ...drawingOrder.filter(point => !shown.lit || shown.lit[point])], radius + 7);
}

const ringRadius = radius => Math.max(radius + 0.8, 3);

function drawEdges(pen, view, point, opacity) {
  Object.assign(pen, { lineWidth: 1, globalAlpha: opacity, strokeStyle: themed("--ink") });
  const from = camera.position(point, view);
  for (const [at, other] of ringed(point).entries()) {
    const to = camera.position(other, view);
    const direction = map.relations[map.ways[point]?.[at]]?.direction;
    if (direction === "in") line(pen, to, from, view.radius + 4, !isSparse);
    else line(pen, from, to, view.radius + 1, direction === "out");
  }
}

// An arrow's head ends `gap` before `to`.
function line(pen, from, to, gap, hasHead) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const back = ([x, y], turn, length) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
  const tip = back(to, 0, gap);
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  for (const turn of hasHead ? [-0.4, 0.4] : []) {
    pen.moveTo(...tip);
    pen.lineTo(...back(tip, turn, 8));
  }
  pen.stroke();
}

function drawRing(pen, view, point, radius, lineWidth) {
  Object.assign(pen, { lineWidth, globalAlpha: 1, fillStyle: solid(colourOf(point)) });
  pen.beginPath();
  pen.arc(...camera.position(point, view), radius, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

function drawMarks(view) {
  const pen = upper.getContext("2d");
  pen.setTransform(upper.width / view.width, 0, 0, upper.height / view.height, 0, 0);
  pen.clearRect(0, 0, view.width, view.height);
  const all = isSparse ? [...drawingOrder] : [];
  for (const point of all) drawEdges(pen, view, point, 0.14);
  if (!shown.lit) for (const point of all) drawRing(pen, view, point, view.radius, 0.3);
  for (const point of new Set([state.hovered, state.selected].filter(point => point >= 0))) {
    drawEdges(pen, view, point, map.links[point].length > 50 ? 0.2 : 0.45);
    for (const other of ringed(point)) drawRing(pen, view, other, ringRadius(view.radius), 0.8);
    drawRing(pen, view, point, view.radius + 4, 2);
  }
  const names = drawNames(pen, view);
  lower.setAttribute("aria-label", ["The nodes, with similar ones close together", ...names].join("; "));
}

function draw() {
  const [view, ratio] = [camera.view(), Math.min(devicePixelRatio, 2)];
  const [width, height] = [view.width, view.height].map(side => Math.max(1, Math.round(side * ratio)));
  if (image?.width !== width || image.height !== height) {
    for (const canvas of [lower, upper]) Object.assign(canvas, { width, height });
    [image, dotsAreStale] = [new ImageData(width, height), true];
  }
  if (dotsAreStale) {
    drawDots(image, view, ratio);
    lower.getContext("2d").putImageData(image, 0, 0);
  }
  drawMarks(view);
  [frame, dotsAreStale] = [0, false];
}

// Both draw once a frame, however many events ask.
function redrawMarks() {
  if (!frame) frame = requestAnimationFrame(draw);
}

function redraw() {
  dotsAreStale = true;
  redrawMarks();
}

export function startPlot() {
  const sample = `The map shows a sample of ${grouped(map.ids.length)} of the ${grouped(map.total)} nodes. `;
  const reading = "Each dot is a node; click one to open it. Close dots are similar, and long distances say little.";
  fill(byId("caption"), isSample && html("strong", {}, sample), reading);
  camera.watchers.push(redraw);
  watch(["column", "query", "only"], redraw);
  watch(["selected", "hovered"], redrawMarks);
  watch(["selected"], () => state.selected >= 0 && camera.reveal(state.selected));
  byId("named").onchange = redrawMarks;
  new ResizeObserver(redraw).observe(camera.box);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}
