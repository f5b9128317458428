// Saves lists of nodes as files that a spreadsheet shows and does not run.

import { cellOf, columns, map } from "./data.js";
import { action, html } from "./dom.js";

// The rule of the command's own tables, whose readers take the apostrophe off again.
function isFormula(text) {
  const bare = text.replace(/^'+/, "");
  return /^([\t\r]|\s*[=+\-@])/.test(bare) && !/^[+-](\d*\.)?\d+(e[+-]?\d+)?$/i.test(bare);
}

const quoted = text => `"${isFormula(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;

// Each item has a `point`, and perhaps `more`: cells by the name of their column.
function csvOf(items) {
  const added = Object.keys(items[0]?.more ?? {});
  const row = ({ point, more }) => [
    map.ids[point],
    ...added.map(name => String(more[name])),
    ...columns.map(column => cellOf(column, point)),
  ];
  const rows = [["id", ...added, ...columns.map(column => column.name)], ...items.map(row)];
  // Without the byte-order mark, Excel does not read UTF-8.
  return `\ufeff${rows.map(cells => `${cells.map(quoted).join(",")}\r\n`).join("")}`;
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  html("a", { href, download: `${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// `items` is asked for the list at the click.
export const saveButton = (name, items, text = "Save CSV") =>
  action(text, () => save(name, csvOf(items())), { "aria-label": `${text}: ${name}` });
