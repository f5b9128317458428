// Users' text reaches the page only through `append`, which makes text nodes of strings.

const report = JSON.parse(document.getElementById("data").textContent);
const map = report.map;
const byId = id => document.getElementById(id);
const grouped = number => number.toLocaleString("en-US");

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const dot = colour => html("span", { class: "dot", style: `background: ${colour}` });
const remark = text => html("p", { class: "soft" }, text);

function table(rows) {
  const cell = (text, at) => html(at ? "td" : "th", {}, html("bdi", {}, text));
  return html("table", {}, rows.map(row => html("tr", {}, row.map(cell))));
}

