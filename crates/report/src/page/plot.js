// The points on one canvas, and the hovered and selected nodes on a second above it.

class Plot {
  constructor(onHover, onSelect) {
    this.box = byId("plot");
    this.points = byId("points");
    this.marks = byId("marks");
    this.extent = [map.x, map.y].map(axis => axis.reduce((most, value) => Math.max(most, value), 0));
    // Files are often sorted by class, and the last one drawn would cover the others.
    const scrambled = point => Math.imul(point, 0x9e3779b1) >>> 0;
    this.order = Uint32Array.from(map.ids.keys()).sort((a, b) => scrambled(a) - scrambled(b));
    this.lit = null;
    this.hovered = this.selected = -1;
    this.fit();
    this.listen(onHover, onSelect);
    new ResizeObserver(() => this.redraw()).observe(this.box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
  }

  fit() {
    this.zoom = 1;
    this.centre = this.extent.map(extent => extent / 2);
    this.redraw();
  }

  // A point is at `left + scale * x`, `top + scale * y`, in CSS pixels.
  view() {
    const { clientWidth: width, clientHeight: height } = this.box;
    const scale = this.zoom * Math.min((width - 60) / (this.extent[0] || 1), (height - 60) / (this.extent[1] || 1));
    const radius = Math.min(6, Math.max(1.3, 130 / Math.sqrt(map.ids.length)) * this.zoom ** 0.4);
    return { width, height, scale, radius, left: width / 2 - scale * this.centre[0], top: height / 2 - scale * this.centre[1] };
  }

  position(point, { left, top, scale } = this.view()) {
    return [left + scale * map.x[point], top + scale * map.y[point]];
  }

  pan(dx, dy) {
    const { scale } = this.view();
    const moved = [this.centre[0] - dx / scale, this.centre[1] - dy / scale];
    this.centre = moved.map((value, axis) => Math.min(Math.max(value, 0), this.extent[axis]));
    this.redraw();
  }

  // What lies under (x, y) stays there.
  zoomBy(factor, x = this.box.clientWidth / 2, y = this.box.clientHeight / 2) {
    const before = this.zoom;
    this.zoom = Math.min(Math.max(before * factor, 0.8), 500);
    const shift = 1 - this.zoom / before;
    this.pan((x - this.box.clientWidth / 2) * shift, (y - this.box.clientHeight / 2) * shift);
  }

  reveal(point) {
    const view = this.view();
    const [x, y] = this.position(point, view);
    if (x < 20 || y < 20 || x > view.width - 20 || y > view.height - 20) this.pan(view.width / 2 - x, view.height / 2 - y);
  }

  pointAt(x, y) {
    const { left, top, scale, radius } = this.view();
    let [best, least] = [-1, (radius + 7) ** 2];
    for (const point of this.order) {
      const square = (left + scale * map.x[point] - x) ** 2 + (top + scale * map.y[point] - y) ** 2;
      if (square <= least && (!this.lit || this.lit[point])) [best, least] = [point, square];
    }
    return best;
  }

  listen(onHover, onSelect) {
    const pressed = new Map();
    let travelled = 0;
    const on = (name, handler) => this.marks.addEventListener(name, handler, { passive: false });
    const at = event => [event.offsetX, event.offsetY];
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    on("pointerdown", event => {
      if (event.button) return;
      this.marks.setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, at(event));
      travelled = 0;
    });
    on("pointermove", event => {
      const [from, to] = [pressed.get(event.pointerId), at(event)];
      if (!from) return onHover(this.pointAt(...to));
      const other = [...pressed.values()].find(place => place !== from);
      if (other) this.zoomBy(distance(to, other) / (distance(from, other) || 1), ...other);
      else this.pan(to[0] - from[0], to[1] - from[1]);
      pressed.set(event.pointerId, to);
      travelled += distance(from, to);
      onHover(-1);
    });
    on("pointerup", event => pressed.delete(event.pointerId) && travelled < 5 && onSelect(this.pointAt(...at(event))));
    on("pointercancel", event => pressed.delete(event.pointerId));
    on("pointerleave", () => onHover(-1));
    on("wheel", event => {
      // At the widest view the wheel scrolls the page on.
      if (event.deltaY > 0 && this.zoom <= 1) return;
      event.preventDefault();
      this.zoomBy(Math.max(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), 1 / this.zoom), ...at(event));
      onHover(-1);
    });
    on("dblclick", event => this.zoomBy(2, ...at(event)));
    on("keydown", event => {
      const move = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
      if (event.ctrlKey || event.metaKey || !(move || factor)) return;
      event.preventDefault();
      move ? this.pan(...move) : this.zoomBy(factor);
    });
  }

  // Draws once a frame, however many events ask.
  redraw(pointsToo = true) {
    this.stale ||= pointsToo;
    this.frame ||= requestAnimationFrame(() => {
      const view = this.view();
      if (this.stale) this.drawPoints(view);
      this.drawMarks(view);
      this.frame = this.stale = false;
    });
  }

  // Stamps a disc into the pixels for each point, which is several times faster than as many canvas arcs.
  drawPoints(view) {
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [view.width, view.height].map(side => Math.max(1, Math.round(side * ratio)));
    if (this.image?.width !== width || this.image.height !== height) {
      for (const canvas of [this.points, this.marks]) Object.assign(canvas, { width, height });
      this.image = new ImageData(width, height);
    }
    const pixels = new Uint32Array(this.image.data.buffer).fill(packed(themed("--card")));
    const colours = this.colouring.groups.map(group => packed(group.colour));
    const { groupOf } = this.colouring;
    const stampAll = (isIncluded, radius, opacity) => {
      const { reach, offsets, weights } = disc(radius * ratio, opacity, width);
      for (const point of this.order) {
        const x = Math.floor((view.left + view.scale * map.x[point]) * ratio);
        const y = Math.floor((view.top + view.scale * map.y[point]) * ratio);
        if (x < reach || y < reach || x >= width - reach || y >= height - reach || !isIncluded(point)) continue;
        const [middle, colour] = [y * width + x, colours[groupOf[point]]];
        for (let at = 0; at < offsets.length; at++) {
          pixels[middle + offsets[at]] = blended(pixels[middle + offsets[at]], colour, weights[at]);
        }
      }
    };
    if (this.lit) stampAll(point => !this.lit[point], view.radius, 0.07);
    const fewAreLit = this.lit && this.lit.filter(Boolean).length <= 200;
    stampAll(point => !this.lit || this.lit[point], fewAreLit ? Math.max(view.radius, 4.5) : view.radius, 0.85);
    this.points.getContext("2d").putImageData(this.image, 0, 0);
  }

  drawMarks(view) {
    const pen = this.marks.getContext("2d");
    pen.setTransform(this.marks.width / view.width, 0, 0, this.marks.height / view.height, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);
    pen.strokeStyle = themed("--ink");
    const ring = (point, radius, lineWidth) => {
      Object.assign(pen, { lineWidth, globalAlpha: 1, fillStyle: this.colourOf(point) });
      pen.beginPath();
      pen.arc(...this.position(point, view), radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    };
    for (const point of new Set([this.selected, this.hovered].filter(point => point >= 0))) {
      const links = map.links[point].slice(0, 1000);
      Object.assign(pen, { lineWidth: 1, globalAlpha: links.length > 50 ? 0.2 : 0.45 });
      for (const other of links) {
        pen.beginPath();
        pen.moveTo(...this.position(point, view));
        pen.lineTo(...this.position(other, view));
        pen.stroke();
      }
      for (const other of links) ring(other, view.radius + 0.8, 0.8);
      ring(point, view.radius + 4, 2);
    }
  }

  colourOf(point) {
    return this.colouring.groups[this.colouring.groupOf[point]].colour;
  }
}

const themed = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

// "#rrggbb" as the four bytes of a pixel.
function packed(colour) {
  const bytes = [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

// `weight` is from 0 to 256. Two channels share each multiplication.
function blended(under, over, weight) {
  const even = (Math.imul(over & 0xff00ff, weight) + Math.imul(under & 0xff00ff, 256 - weight)) >>> 8;
  const odd = Math.imul((over >>> 8) & 0xff00ff, weight) + Math.imul((under >>> 8) & 0xff00ff, 256 - weight);
  return (even & 0xff00ff) | (odd & 0xff00ff00);
}

// The pixels of a disc with a soft edge, relative to its middle in an image `width` wide.
function disc(radius, opacity, width) {
  const [reach, offsets, weights] = [Math.ceil(radius), [], []];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(radius + 0.5 - Math.hypot(x, y), 1);
      if (cover <= 0) continue;
      offsets.push(y * width + x);
      weights.push(256 * opacity * cover);
    }
  }
  return { reach, offsets: Int32Array.from(offsets), weights: Int32Array.from(weights) };
}

