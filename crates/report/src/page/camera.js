// Which part of the map is in view.

import { extremes } from "./charts.js";
import { map } from "./data.js";
import { byId } from "./dom.js";

const extent = [map.x, map.y].map(axis => axis.reduce((most, value) => Math.max(most, value), 0));
const clamped = (value, low, high) => Math.min(Math.max(value, low), high);

export const camera = {
  box: byId("plot"),
  zoom: 1,
  centre: extent.map(length => length / 2),
  watchers: [],

  look(zoom, centre) {
    this.zoom = clamped(zoom, 0.8, 500);
    this.centre = centre.map((value, axis) => clamped(value, 0, extent[axis]));
    for (const react of this.watchers) react();
  },

  fit() {
    this.look(1, [extent[0] / 2, extent[1] / 2]);
  },

  // A point is at `left + scale * x`, `top + scale * y`, in CSS pixels.
  view() {
    const { clientWidth: width, clientHeight: height } = this.box;
    const margin = map.ids.length < 100 ? 130 : 50;
    const scale = this.zoom * Math.min((width - margin) / (extent[0] || 1), (height - margin) / (extent[1] || 1));
    const radius = Math.min(6, Math.max(1.3, width / 7 / Math.sqrt(map.ids.length)) * this.zoom ** 0.4);
    const [left, top] = [width / 2 - scale * this.centre[0], height / 2 - scale * this.centre[1]];
    return { width, height, scale, radius, left, top };
  },

  position(point, { left, top, scale } = this.view()) {
    return [left + scale * map.x[point], top + scale * map.y[point]];
  },

  isInView(point, view, margin = 0) {
    const [x, y] = this.position(point, view);
    return x >= margin && y >= margin && x <= view.width - margin && y <= view.height - margin;
  },

  pan(dx, dy) {
    const { scale } = this.view();
    this.look(this.zoom, [this.centre[0] - dx / scale, this.centre[1] - dy / scale]);
  },

  // What lies under (x, y) stays there.
  zoomBy(factor, x = this.box.clientWidth / 2, y = this.box.clientHeight / 2) {
    const before = this.zoom;
    this.look(before * factor, this.centre);
    const shift = 1 - this.zoom / before;
    this.pan((x - this.box.clientWidth / 2) * shift, (y - this.box.clientHeight / 2) * shift);
  },

  reveal(point) {
    if (!this.isInView(point, this.view(), 10)) this.look(this.zoom, [map.x[point], map.y[point]]);
  },

  // Moves to these points, and zooms out as far as they need.
  revealAll(points) {
    const view = this.view();
    if (points.every(point => this.isInView(point, view, 10))) return;
    const spans = [map.x, map.y].map(axis => extremes(points.map(point => axis[point])));
    const fits = spans.map(([low, high], axis) => ([view.width, view.height][axis] - 50) / (view.scale * (high - low)));
    const centre = spans.map(([low, high]) => (low + high) / 2);
    this.look(this.zoom * Math.min(1, ...fits), centre);
  },
};
