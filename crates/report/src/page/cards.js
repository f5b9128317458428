// The header, and the cards under the map.

const distinct = (items, key) => [...new Set(items.map(item => item[key]))];
const rounded = value => String(Number(value.toPrecision(3)));

function addCard(title, ...content) {
  byId("cards").append(html("section", { class: "card" }, html("h2", {}, title), content));
}

function scoreBars(scores) {
  const methods = distinct(scores, "method");
  const colour = method => ["var(--accent)", "var(--second)", ...PALETTE.slice(1)][methods.indexOf(method)];
  const bar = ({ method, value }) => {
    const fill = html("div", { style: `width: ${100 * value}%; background: ${colour(method)}` });
    return html("div", { class: "bar", title: method }, html("div", { class: "track" }, fill), value?.toFixed(3) ?? "-");
  };
  const row = measure => [html("span", {}, measure), html("div", {}, scores.filter(score => score.measure === measure).map(bar))];
  return [
    html("div", { class: "key" }, methods.map(method => [dot(colour(method)), method])),
    html("div", { class: "scores" }, distinct(scores, "measure").map(row)),
  ];
}

function curve({ name, points }) {
  const [left, right, top, bottom] = [36, 180, 6, 92];
  const [first, last] = [points[0], points.at(-1)];
  const [low, high] = [Math.min, Math.max].map(pick => points.reduce((best, [, value]) => pick(best, value), first[1]));
  const x = step => left + ((right - left) * (step - first[0])) / (last[0] - first[0] || 1);
  const y = value => bottom - ((bottom - top) * (value - low)) / (high - low || 1);
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
  const level = value => [svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }), label(rounded(value), left - 4, y(value) + 3, "end")];
  const chart = svg(
    "svg",
    { viewBox: "0 0 180 108", role: "img", "aria-label": `${name}, from ${rounded(first[1])} to ${rounded(last[1])}` },
    [...new Set([low, high])].map(level),
    label(grouped(first[0]), left, 105, "start"),
    label(`step ${grouped(last[0])}`, right, 105, "end"),
    svg("polyline", { points: points.map(([step, value]) => `${x(step)},${y(value)}`).join(" ") }),
  );
  return html("figure", {}, html("figcaption", {}, html("span", {}, name), html("span", { class: "soft" }, rounded(last[1]))), chart);
}

function heatMap({ fields, weights }) {
  const values = weights.flat();
  const [low, high] = [Math.min, Math.max].map(pick => values.reduce((best, value) => pick(best, value), values[0] ?? 0));
  const percent = share => `${(100 * share).toFixed(1)}%`;
  const short = name => ([...name].length > 18 ? `${[...name].slice(0, 17).join("")}…` : name);
  const margin = 12 + 5.6 * Math.max(...fields.map(name => short(name).length));
  const [width, height] = [Math.min(60, (380 - margin) / fields.length), Math.min(34, 208 / fields.length)];
  const style = `font-size: ${Math.min(10, height)}px`;
  const label = (name, transform) => svg("text", { transform, style, "text-anchor": "end" }, short(name), svg("title", {}, name));
  const cell = (weight, row, column) => {
    // A span of at least a fifth of the largest weight, so that even attention looks even.
    const shade = 1 - (high - weight) / (Math.max(high - low, high / 5) || 1);
    const box = { x: margin + column * width, y: row * height, width: 0.94 * width, height: 0.92 * height, rx: 1.5 };
    return svg("rect", { ...box, "fill-opacity": 0.07 + 0.93 * shade }, svg("title", {}, `${fields[row]} → ${fields[column]}: ${percent(weight)}`));
  };
  const foot = height * fields.length;
  const chart = svg(
    "svg",
    { class: "heat", viewBox: `0 0 380 ${foot + 0.72 * margin + 8}` },
    weights.map((row, at) => row.map((weight, column) => cell(weight, at, column))),
    fields.map((name, at) => [
      label(name, `translate(${margin - 6} ${(at + 0.46) * height + 3})`),
      label(name, `translate(${margin + (at + 0.5) * width + 3} ${foot + 8}) rotate(-45)`),
    ]),
  );
  return [chart, remark(`The share of a row's attention that goes to each column, on average: from ${percent(low)} to ${percent(high)}.`)];
}

document.title = `${report.title} · nettention report`;
byId("title").append(report.title);
byId("subtitle").append(report.subtitle);
for (const [name, value] of report.facts) byId("facts").append(html("div", {}, html("dt", {}, name), html("dd", {}, value)));
if (report.scores.length || report.score_notes.length) addCard("Scores", scoreBars(report.scores), report.score_notes.map(remark));
if (report.curves.length) addCard("Losses", html("div", { class: "curves" }, report.curves.map(curve)));
if (report.attention) addCard("Attention between fields", heatMap(report.attention));
for (const { title, rows, notes } of report.tables) addCard(title, html("div", { class: "scroll" }, table(rows)), notes.map(remark));
