// The answers as a ranked list: one selection of its rows is shown, counted and saved.

import { bar } from "./charts.js";
import { saveButton } from "./csv.js";
import { card, fill, html, isolated, paged, remark } from "./dom.js";
import { cellOf } from "./report.js";
import { searcher } from "./search.js";
import { counted, grouped, percent } from "./words.js";

const FIRST_RANKS = 10;
const MOST_CHOICES = 60;
const TOP_SHARES = [0.01, 0.05, 0.1, 0.25, 0.5];

const CHANCES = [
  [0.9, 1],
  [0.5, 0.9],
  [0.1, 0.5],
  [0, 0.1],
];

const isNumeric = column => column.kind === "scale" || column.kind === "chances";

function rankedCell(column, row, point) {
  const text = cellOf(column, row);
  if (text && column.kind === "chances") return bar(Number(text), "--accent", percent(Number(text)), column.name);
  if (text && column.kind === "reasons") return text.split("\n").map(reason => html("div", {}, isolated(reason)));
  return point >= 0 ? html("button", { class: "action", "data-point": point }, isolated(text)) : isolated(text);
}

function rankedRow({ columns, points }, row) {
  const cell = (column, at) => html("td", { class: column.kind }, rankedCell(column, row, at ? -1 : points[row]));
  return html("tr", {}, html("td", { class: "scale soft" }, grouped(row + 1)), columns.map(cell));
}

// A select whose first option lets every row pass. Each other is a name and a test of a row.
function rowFilter(label, all, options) {
  const option = ([name]) => html("option", {}, name);
  const select = html("select", { "aria-label": label }, [[all], ...options].map(option));
  return { select, passes: row => options[select.selectedIndex - 1]?.[1](row) ?? true };
}

function rowFilters({ columns, total, rows }) {
  const top = share => [`Top ${percent(share)}`, row => row < Math.round(share * total)];
  const shares = TOP_SHARES.filter(share => share * total >= 1 && share * total <= rows);
  const isChoice = ({ kind, values }) => kind === "categories" && values.length > 1 && values.length <= MOST_CHOICES;
  const byValue = ({ name, values, codes }) => {
    const option = (value, code) => [value, row => codes[row] === code];
    return rowFilter(name, `Any ${name}`, values.map(option));
  };
  const byChance = column => {
    const range = row => CHANCES.findIndex(([low]) => parseFloat(cellOf(column, row)) >= low);
    const option = (ends, at) => [ends.map(percent).join(" to "), row => range(row) === at];
    return rowFilter(column.name, `Any ${column.name}`, CHANCES.map(option));
  };
  return [
    rowFilter("Ranks", "All ranks", shares.map(top)),
    ...columns.filter(isChoice).map(byValue),
    ...columns.filter(column => column.kind === "chances").map(byChance),
  ];
}

// Blanks come last either way. A numeric column's codes ascend with its values.
function rowOrder({ column, sign }) {
  const { values, codes } = column;
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = isNumeric(column) ? (a, b) => a - b : (a, b) => collator.compare(values[a], values[b]);
  return (a, b) => (codes[a] < 0) - (codes[b] < 0) || sign * compare(codes[a], codes[b]) || a - b;
}

// `sort` hears of the column and the direction; no column means the ranking.
function sortingHead(columns, sort) {
  const heading = column => {
    const onclick = () => {
      const wanted = cell.ariaSort ? cell.ariaSort === "descending" : !column || !isNumeric(column);
      for (const other of cell.parentNode.children) other.ariaSort = null;
      if (column) cell.ariaSort = wanted ? "ascending" : "descending";
      sort(column && { column, sign: wanted ? 1 : -1 });
    };
    const button = html("button", { onclick, title: "Sort by this" }, isolated(column?.name ?? "rank"));
    const cell = html("th", { scope: "col", class: column?.kind ?? "scale" }, button);
    return cell;
  };
  return html("thead", {}, html("tr", {}, [null, ...columns].map(heading)));
}

export function rankingCard(list) {
  const { title, note, columns, rows, total } = list;
  const [everyRow, filters] = [[...Array(rows).keys()], rowFilters(list)];
  const searched = columns.filter(column => !isNumeric(column));
  const find = searcher(searched, rows);
  const search = html("input", { type: "search", placeholder: "Search the list", "aria-label": "Search the list" });
  const [body, foot, count] = [html("tbody", {}), html("div", {}), html("p", { class: "soft", role: "status" })];
  let [selection, sorting] = [everyRow, null];
  const show = () => {
    const query = search.value.trim();
    const found = query ? find(query).matches : everyRow;
    selection = found.filter(row => filters.every(({ passes }) => passes(row)));
    if (sorting) selection.sort(rowOrder(sorting));
    fill(count, selection.length < total && `${grouped(selection.length)} of `, counted(total, "row"));
    const more = paged(fill(body), selection, FIRST_RANKS, row => rankedRow(list, row));
    fill(foot, more);
  };
  const cells = row => [String(row + 1), ...columns.map(column => cellOf(column, row).replaceAll("\n", "; "))];
  const save = saveButton(title, () => [["rank", ...columns.map(column => column.name)], ...selection.map(cells)]);
  const head = sortingHead(columns, chosen => {
    sorting = chosen;
    show();
  });
  const selects = filters.map(({ select }) => select);
  const controls = html("div", { class: "controls", oninput: show }, search, selects, count, save);
  const cut = rows < total && remark(`This page holds the first ${grouped(rows)} rows. The output file holds all.`);
  const table = html("table", { class: "ruled", "aria-label": title }, head, body);
  show();
  return card(title, note && remark(note), cut, controls, html("div", { class: "wide" }, table), foot);
}
