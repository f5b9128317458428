// Saves tables as files that a spreadsheet shows and does not run.

import { action, html } from "./dom.js";

// The rule of the command's own tables, whose readers take the apostrophe off again.
function isFormula(text) {
  const bare = text.replace(/^'+/, "");
  return /^([\t\r]|\s*[=+\-@])/.test(bare) && !/^[+-](\d*\.)?\d+(e[+-]?\d+)?$/i.test(bare);
}

const quoted = text => `"${isFormula(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;

function save(name, rows) {
  // Without the byte-order mark, Excel does not read UTF-8.
  const text = `\ufeff${rows.map(cells => `${cells.map(quoted).join(",")}\r\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  html("a", { href, download: `${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// `rows` is asked for the header and the rows at the click.
export const saveButton = (name, rows, text = "Save CSV") =>
  action(text, () => save(name, rows()), { "aria-label": `${text}: ${name}`, "data-saves": "" });
