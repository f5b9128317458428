// What the page was given. A column holds each different value once, and for each row the place of its value.

import { byId } from "./dom.js";

export const report = JSON.parse(byId("data").textContent);

export const cellOf = (column, row) => column?.values[column.codes[row]] ?? "";
