// A chart of lines: the first is the answer, and the dashed ones are what it stands beside.

import { extremes } from "./charts.js";
import { paletteColour } from "./colours.js";
import { card, dot, html, isolated, paint, remark, svg } from "./dom.js";
import { brief, percent } from "./words.js";

const FRAME = { left: 50, right: 372, top: 8, bottom: 166 };
const MOST_TICKS = 4;
// Up to this many named steps get bars, which cannot hide each other. They rise from the dashed line.
const MOST_BARRED = 4;

// Round values that span `values`.
function roundTicks(values) {
  const [low, high] = extremes(values);
  const rough = (high - low || Math.abs(high) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= 0.999 * rough);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: Math.max(last - first, 1) + 1 }, (_, at) => (first + at) * step);
}

// An axis with `labels` has those at 0, 1, 2 and so on.
function scaled({ labels, shares }, values, from, to) {
  const every = Math.ceil(labels.length / MOST_TICKS);
  const named = [...labels.keys()].filter(at => (labels.length - 1 - at) % every === 0);
  const ticks = labels.length ? named : roundTicks(values);
  const [low, high] = labels.length ? [-0.4, labels.length - 0.6] : extremes(ticks);
  const write = value => (labels.length ? labels[value] : (shares ? percent : brief)(value));
  return { ticks, write, place: value => from + ((to - from) * (value - low)) / (high - low) };
}

export function chartCard({ title, note, x: across, y: up, lines }) {
  const { left, right, top, bottom } = FRAME;
  const along = axis => lines.flatMap(({ points }) => points.map(point => point[axis]));
  const [x, y] = [scaled(across, along(0), left, right), scaled(up, along(1), bottom, top)];
  const colour = at => (lines[at].reference ? "--second" : at ? paletteColour(at) : "--accent");
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  const level = value => [
    svg("line", { x1: left, x2: right, y1: y.place(value), y2: y.place(value) }),
    label(y.write(value), { x: left - 5, y: y.place(value) + 3, "text-anchor": "end" }),
  ];
  const spelled = ([a, b]) => `${x.write(a)}: ${y.write(b)}`;
  const drawn = ({ name, points, reference }, at) => {
    const places = points.map(([a, b]) => [x.place(a), y.place(b)]);
    const mark = ([cx, cy], at) =>
      svg("circle", { cx, cy, r: 2.6 }, svg("title", {}, `${name}, ${spelled(points[at])}`));
    const path = svg("polyline", { points: places.join(" "), "stroke-dasharray": reference ? "4 3" : "none" });
    return svg(
      "g",
      { style: `color: ${paint(colour(at))}` },
      path,
      (!reference || points.length < 2) && places.map(mark),
    );
  };
  const answers = lines.filter(line => !line.reference);
  const barred = ({ name, points }, at) => {
    const width = Math.min(44, (0.8 * (x.place(1) - x.place(0))) / answers.length);
    const base = y.place(lines.find(line => line.reference)?.points[0][1] ?? y.ticks[0]);
    const column = point => {
      const [from, end] = [x.place(point[0]) + width * (at - answers.length / 2), y.place(point[1])];
      const box = { x: from + 1, y: Math.min(base, end), width: width - 2, height: Math.abs(base - end) };
      const figure = width > 24 && label(point[1].toFixed(2), { x: from + width / 2, y: box.y - 3 });
      return [svg("rect", box, svg("title", {}, `${name}, ${spelled(point)}`)), figure];
    };
    return svg("g", { style: `color: ${paint(colour(at))}` }, points.map(column));
  };
  const hasBars = across.labels.length > 0 && across.labels.length <= MOST_BARRED;
  const about = `${up.name} by ${across.name}. ${lines[0].points.map(spelled).join("; ")}`;
  const chart = svg(
    "svg",
    { class: "lines", viewBox: "0 0 384 200", role: "img", "aria-label": about },
    y.ticks.map(level),
    x.ticks.map(value => label(x.write(value), { x: x.place(value), y: bottom + 14 })),
    label(across.name, { x: (left + right) / 2, y: bottom + 30 }),
    label(up.name, { transform: `translate(9 ${(top + bottom) / 2}) rotate(-90)` }),
    lines.map((line, at) => (hasBars && !line.reference ? barred : drawn)(line, at)).reverse(),
  );
  const key = ({ name }, at) => html("span", {}, dot(colour(at)), isolated(name));
  return card(title, note && remark(note), chart, html("div", { class: "key" }, lines.map(key)));
}
