// Bars, curves and the heat map.

import { html, isolated, paint, remark, soft, svg } from "./dom.js";
import { grouped, rounded, shortened } from "./words.js";

export const extremes = values => [Math.min, Math.max].map(pick => values.reduce((a, b) => pick(a, b), values[0] ?? 0));

// `share` is the filled part of the track.
export function bar(share, colour, figure, label) {
  const filled = html("div", { style: `width: ${100 * Math.max(share, 0)}%; background: ${paint(colour)}` });
  const attributes = { class: "bar", role: "img", title: label, "aria-label": `${label}: ${figure}` };
  return html("div", attributes, html("div", { class: "track" }, filled), figure);
}

// Under each measure, its first score is the answer's, and the others are what it stands beside.
export function scoreBars(scores) {
  const row = ({ method, value }, at) => {
    const [name, colour] = method === null ? ["guessing", "--second"] : [method, at ? "--third" : "--accent"];
    return [isolated(name), bar(value, colour, value?.toFixed(3) ?? "-", name)];
  };
  const rows = measure => {
    const own = scores.filter(score => score.measure === measure);
    own.sort((a, b) => Number(a.method === null) - Number(b.method === null));
    return [html("h3", {}, measure), own.map(row)];
  };
  return html("div", { class: "scores" }, [...new Set(scores.map(score => score.measure))].map(rows));
}

export function curve({ name, points }) {
  const [left, right, top, bottom] = [42, 180, 6, 92];
  const [first, last] = [points[0], points.at(-1)];
  const [low, high] = extremes(points.map(([, value]) => value));
  const x = step => left + ((right - left) * (step - first[0])) / (last[0] - first[0] || 1);
  const y = value => bottom - ((bottom - top) * (value - low)) / (high - low || 1);
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
  const level = value => [
    svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
    label(rounded(value), left - 4, y(value) + 3, "end"),
  ];
  const chart = svg(
    "svg",
    { viewBox: "0 0 180 108", role: "img", "aria-label": `${name}, from ${rounded(first[1])} to ${rounded(last[1])}` },
    [...new Set([low, high])].map(level),
    label(grouped(first[0]), left, 105, "start"),
    label(`step ${grouped(last[0])}`, right, 105, "end"),
    svg("polyline", { points: points.map(([step, value]) => `${x(step)},${y(value)}`).join(" ") }),
  );
  return html("figure", {}, html("figcaption", {}, html("span", {}, name), soft(rounded(last[1]))), chart);
}

export function heatMap({ fields, weights }) {
  const [low, high] = extremes(weights.flat());
  const tenths = share => `${(100 * share).toFixed(1)}%`;
  const margin = 12 + 5.6 * Math.max(...fields.map(name => shortened(name, 18).length));
  const [width, height] = [Math.min(60, (380 - margin) / fields.length), Math.min(34, 208 / fields.length)];
  const style = `font-size: ${Math.min(10, height)}px`;
  const label = (name, transform) =>
    svg("text", { transform, style, "text-anchor": "end" }, shortened(name, 18), svg("title", {}, name));
  const cell = (weight, row, column) => {
    // A span of at least a fifth of the largest weight, so that even attention looks even.
    const shade = 1 - (high - weight) / (Math.max(high - low, high / 5) || 1);
    const box = { x: margin + column * width, y: row * height, width: 0.94 * width, height: 0.92 * height, rx: 1.5 };
    const title = svg("title", {}, `${fields[row]} → ${fields[column]}: ${tenths(weight)}`);
    return svg("rect", { ...box, "fill-opacity": 0.07 + 0.93 * shade }, title);
  };
  const foot = height * fields.length;
  const about = "The share of a row's attention that goes to each column, on average";
  const chart = svg(
    "svg",
    { class: "heat", viewBox: `0 0 380 ${foot + 0.72 * margin + 8}`, role: "img", "aria-label": about },
    weights.map((row, at) => row.map((weight, column) => cell(weight, at, column))),
    fields.map((name, at) => [
      label(name, `translate(${margin - 6} ${(at + 0.46) * height + 3})`),
      label(name, `translate(${margin + (at + 0.5) * width + 3} ${foot + 8}) rotate(-45)`),
    ]),
  );
  return [chart, remark(`${about}: from ${tenths(low)} to ${tenths(high)}.`)];
}
