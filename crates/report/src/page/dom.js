// Users' text reaches the page only through `append`, which makes text nodes of strings.

import { grouped } from "./words.js";

const MORE = 200;

export const byId = id => document.getElementById(id);

// A child that is false or missing is left out.
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function built(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

export const html = (tag, attributes, ...children) => built(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  built(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const themed = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
export const paint = colour => (colour.startsWith("--") ? `var(${colour})` : colour);
export const dot = colour => html("span", { class: "dot", style: `background: ${paint(colour)}` });
export const soft = (...text) => html("span", { class: "soft" }, text);
export const remark = text => html("p", { class: "soft" }, text);
export const isolated = text => html("bdi", {}, text);
export const action = (text, onclick, attributes) => html("button", { class: "action", onclick, ...attributes }, text);
export const card = (title, ...content) => html("section", { class: "card" }, html("h2", {}, title), content);

export function tableRow([name, ...cells]) {
  const cell = text => html("td", {}, isolated(text));
  return html("tr", {}, html("th", { scope: "row" }, isolated(name)), cells.map(cell));
}

export const table = rows => html("table", {}, rows.map(tableRow));

// Puts the `first` items into `parent`, and returns a button that adds more, so that nothing is cut off.
export function paged(parent, items, first, element) {
  let count = 0;
  const add = more => {
    const added = items.slice(count, count + more).map(element);
    parent.append(...added);
    count += added.length;
    const left = items.length - count;
    button.hidden = left === 0;
    button.textContent = left > MORE ? `Show ${MORE} more of ${grouped(left)}` : `Show ${left} more`;
    return added[0];
  };
  const button = action("", () => add(MORE).querySelector("button")?.focus(), { class: "action more" });
  add(items.length > first + 2 ? first : items.length);
  return button;
}
