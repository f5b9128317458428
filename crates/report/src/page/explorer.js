// The panel beside the map: search, colours, and the selected node.

const RESULTS = 8;
const TOOLTIP_ROWS = 7;
const columns = [...map.columns, degreeColumn()];
const colourable = columns.filter(column => column.kind !== "text");
const namesColumn = columns.find(column => column.kind === "text");
const plot = new Plot(hover, select);
let [matches, isolated, searchable] = [null, -1, null];

const cellOf = (column, point) => column.values[column.codes[point]] ?? "";
const colouredColumn = () => colourable[byId("colour").selectedIndex];
const folded = text => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function describe(point, shown) {
  const rows = shown.map(column => [column.name, cellOf(column, point)]).filter(([, cell]) => cell);
  return [html("div", { class: "name" }, html("bdi", {}, map.ids[point])), table(rows)];
}

function nodeRow(point, figure = "") {
  const name = namesColumn ? cellOf(namesColumn, point) : "";
  const events = { onclick: () => select(point), onpointerenter: () => hover(point), onpointerleave: () => hover(-1) };
  const text = html("bdi", { dir: "ltr" }, map.ids[point], " ", html("span", { class: "soft" }, name));
  return html("button", { class: "row", ...events }, dot(plot.colourOf(point)), text, html("span", { class: "soft" }, figure));
}

function hover(point) {
  if (point === plot.hovered) return;
  plot.hovered = point;
  plot.redraw(false);
  plot.marks.classList.toggle("pointing", point >= 0);
  const tooltip = byId("tooltip");
  tooltip.hidden = point < 0;
  if (point < 0) return;
  tooltip.replaceChildren(...describe(point, [...new Set([colouredColumn(), ...columns])].slice(0, TOOLTIP_ROWS)));
  const [x, y] = plot.position(point);
  const beside = (at, size, room) => Math.max(4, Math.min(at + 14 + size > room ? at - 14 - size : at + 14, room - size));
  tooltip.style.left = `${beside(x, tooltip.offsetWidth, plot.box.clientWidth)}px`;
  tooltip.style.top = `${beside(y, tooltip.offsetHeight, plot.box.clientHeight)}px`;
}

function select(point) {
  plot.selected = point;
  hover(-1);
  if (point >= 0) plot.reveal(point);
  plot.redraw(false);
  showDetails();
  if (point >= 0) byId("details").parentElement.scrollTop = 0;
}

function showDetails() {
  const point = plot.selected;
  if (point < 0) return byId("details").replaceChildren(remark("Click a node for its values, its edges and the nodes most like it."));
  const similar = map.similar[point];
  const rows = similar.flatMap((other, at) => (at % 2 ? [] : nodeRow(other, (similar[at + 1] / 100).toFixed(2))));
  const heading = map.total > map.ids.length ? "Most similar in the sample" : "Most similar";
  byId("details").replaceChildren(...describe(point, columns), html("h3", {}, heading), ...rows);
}

function search() {
  const query = folded(byId("search").value.trim());
  matches = null;
  if (query) {
    searchable ??= { ids: map.ids.map(folded), values: map.columns.map(column => column.values.map(folded)) };
    // An equal id comes first, then an equal value, then whatever contains the query.
    const grade = text => (text === query ? 2 : Number(text.includes(query)));
    const grades = searchable.values.map(values => values.map(grade));
    const gradeOf = (id, point) =>
      map.columns.reduce((best, column, at) => Math.max(best, grades[at][column.codes[point]] ?? 0), 1.5 * grade(id));
    const graded = searchable.ids.map(gradeOf);
    matches = [...graded.keys()].filter(point => graded[point]).sort((a, b) => graded[b] - graded[a]);
  }
  update();
}

function showResults() {
  if (!matches) return byId("results").replaceChildren();
  const among = map.total > map.ids.length ? " in the sample" : "";
  const count = `${matches.length ? grouped(matches.length) : "No"} ${matches.length === 1 ? "match" : "matches"}${among}`;
  byId("results").replaceChildren(remark(count), ...matches.slice(0, RESULTS).map(point => nodeRow(point)));
}

function showLegend() {
  const row = ({ name, colour, count }, group) => {
    const onclick = () => {
      isolated = isolated === group ? -1 : group;
      for (const button of byId("legend").children) button.ariaPressed = button === entry && isolated >= 0;
      update();
    };
    const cells = [dot(colour), html("bdi", {}, name), html("span", { class: "soft" }, grouped(count))];
    const entry = html("button", { class: "row", title: "Show only these", "aria-pressed": false, onclick }, cells);
    return count ? entry : [];
  };
  byId("legend").replaceChildren(...plot.colouring.groups.flatMap(row));
}

function recolour() {
  plot.colouring = colouring(colouredColumn());
  isolated = -1;
  showLegend();
  update();
}

function update() {
  const found = matches && new Set(matches);
  const isLit = (group, point) => (!found || found.has(point)) && (isolated < 0 || group === isolated);
  plot.lit = found || isolated >= 0 ? Uint8Array.from(plot.colouring.groupOf, isLit) : null;
  plot.redraw();
  showResults();
  showDetails();
}

byId("colour").append(...colourable.map(column => html("option", {}, column.name)));
byId("colour").onchange = recolour;
byId("search").oninput = search;
byId("search").onkeydown = event => void (event.key === "Enter" && matches?.length && select(matches[0]));
byId("zoom-in").onclick = () => plot.zoomBy(1.6);
byId("zoom-out").onclick = () => plot.zoomBy(1 / 1.6);
byId("zoom-fit").onclick = () => plot.fit();
addEventListener("keydown", event => event.key === "Escape" && select(-1));
const mapped = map.total > map.ids.length ? `a random ${grouped(map.ids.length)} of ${grouped(map.total)} nodes` : "the vectors";
byId("caption").append(`t-SNE of ${mapped}: close points are similar; long distances say little. Scroll to zoom, drag to move.`);
recolour();

