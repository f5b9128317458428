// A database's tables as boxes, with an arrow from each reference to its table.

import { card, html, remark, svg } from "./dom.js";
import { counted, shortened } from "./words.js";

const BOX = { width: 210, head: 40, line: 17, across: 64, down: 18 };

// A table stands to the right of those that it refers to. A loop of references ends where it closes.
function layersOf(tables) {
  const layers = [];
  const layer = at => {
    if (layers[at] === undefined) {
      layers[at] = -1;
      const referred = tables[at].columns.filter(({ refers }) => refers !== null);
      layers[at] = 1 + Math.max(-1, ...referred.map(({ refers }) => layer(refers)));
    }
    return layers[at];
  };
  return tables.map((_, at) => layer(at));
}

function boxesOf(tables) {
  const filled = [];
  return layersOf(tables).map((layer, at) => {
    const [y, height] = [filled[layer] ?? 0, BOX.head + BOX.line * tables[at].columns.length + 6];
    filled[layer] = y + height + BOX.down;
    return { x: layer * (BOX.width + BOX.across), y, width: BOX.width, height };
  });
}

const lineHeight = (box, at) => box.y + BOX.head + BOX.line * (at + 0.5);

function tableBox({ name, rows, columns }, box) {
  const text = (words, length, attributes) =>
    svg("text", { x: box.x + 10, ...attributes }, shortened(words, length), svg("title", {}, words));
  const line = ({ name, role, leak }, at) => [
    text(name, role ? 19 : 30, { y: lineHeight(box, at) + 4, class: leak ? "leak" : "column" }),
    role && text(role, 12, { x: box.x + box.width - 10, y: lineHeight(box, at) + 4, "text-anchor": "end" }),
  ];
  return [
    svg("rect", { ...box, rx: 7 }),
    text(name, 24, { y: box.y + 18, class: "table" }),
    text(counted(rows, "row"), 30, { y: box.y + 33 }),
    columns.map(line),
  ];
}

// From a column to the right side of the table's heading.
function arrow(from, at, to) {
  const [isLeftward, y, tipX, tipY] = [to.x < from.x, lineHeight(from, at), to.x + to.width, to.y + 15];
  const [x, bend] = [isLeftward ? from.x : from.x + from.width, BOX.across / 2];
  const curve = `M${x} ${y}C${x + (isLeftward ? -bend : bend)} ${y} ${tipX + bend} ${tipY} ${tipX} ${tipY}`;
  return svg("path", { d: `${curve}m6 -4l-6 4l6 4` });
}

export function diagramCard({ tables, notes }) {
  const boxes = boxesOf(tables);
  const width = Math.max(...boxes.map(box => box.x + box.width)) + BOX.across / 2;
  const height = Math.max(...boxes.map(box => box.y + box.height)) + 2;
  const references = tables.flatMap(({ columns }, from) =>
    columns.flatMap(({ name, refers }, at) => (refers === null ? [] : { from, at, name, refers })),
  );
  const spelled = ({ from, name, refers }) => `${tables[from].name}.${name} refers to ${tables[refers].name}`;
  const about = [counted(tables.length, "table"), ...references.map(spelled)].join("; ");
  const size = { viewBox: `-1 -1 ${width} ${height}`, style: `max-width: ${width}px; min-width: ${0.75 * width}px` };
  const drawing = svg(
    "svg",
    { class: "diagram", role: "img", "aria-label": about, ...size },
    references.map(({ from, at, refers }) => arrow(boxes[from], at, boxes[refers])),
    tables.map((table, at) => tableBox(table, boxes[at])),
  );
  return card("The tables", html("div", { class: "wide", tabindex: 0 }, drawing), notes.map(remark));
}
