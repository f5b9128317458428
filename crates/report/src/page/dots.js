// Draws the points. Stamping a disc into the pixels is several times faster than a canvas arc.

import { map } from "./data.js";
import { themed } from "./dom.js";
import { shown, state } from "./state.js";

// Files are often sorted by class, and the last one drawn would cover the others.
const scrambled = point => Math.imul(point, 0x9e3779b1) >>> 0;
export const drawingOrder = Uint32Array.from(map.ids.keys()).sort((a, b) => scrambled(a) - scrambled(b));

export const solid = colour => (colour.startsWith("--") ? themed(colour) : colour);

export function drawDots(image, view, ratio) {
  const { width, height } = image;
  const pixels = new Uint32Array(image.data.buffer).fill(packed(themed("--card")));
  const { lit, colouring } = shown;
  // Greys stand back from the colours, unless they were asked for.
  const colours = colouring.shades.map(({ colour }) =>
    packed(solid(lit && colour.startsWith("--") ? "--ink" : colour)),
  );
  const own = point => colours[state.only < 0 ? colouring.shadeOf[point] : state.only];
  const stampAll = (isIncluded, radius, opacity, colourAt = own) => {
    const { reach, offsets, weights } = disc(radius * ratio, opacity, width);
    for (const point of drawingOrder) {
      const x = Math.floor((view.left + view.scale * map.x[point]) * ratio);
      const y = Math.floor((view.top + view.scale * map.y[point]) * ratio);
      if (x < reach || y < reach || x >= width - reach || y >= height - reach || !isIncluded(point)) continue;
      const [middle, colour] = [y * width + x, colourAt(point)];
      for (let at = 0; at < offsets.length; at++) {
        pixels[middle + offsets[at]] = blended(pixels[middle + offsets[at]], colour, weights[at]);
      }
    }
  };
  const isBlank = point => colouring.shadeOf[point] === colours.length - 1;
  const radius = lit && shown.selection.length <= 200 ? Math.max(view.radius, 4.5) : view.radius;
  // Faded dots are of one opaque colour, so that many on one spot look like one.
  const [faded, isFaded] = [packed(themed("--faded")), point => !lit[point]];
  if (lit) stampAll(isFaded, view.radius, 1, () => faded);
  stampAll(point => (!lit || lit[point]) && isBlank(point), radius, 0.85);
  stampAll(point => (!lit || lit[point]) && !isBlank(point), radius, 0.85);
}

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
