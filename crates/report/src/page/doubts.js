// The card of the nodes whose label looks wrong.

import { byId, card, html, remark } from "./dom.js";
import { nodeList, saveNodes } from "./lists.js";
import { report } from "./report.js";

const FIRST_DOUBTS = 7;

export function showDoubts() {
  if (!report.doubts) return;
  const { label, nodes, note } = report.doubts;
  const item = ({ point, given, likelier }) => {
    const more = { given, likelier };
    return { point, note: `is given as ${given}; looks like ${likelier}`, more };
  };
  const [title, items] = [`Where ${label} looks wrong`, nodes.map(item)];
  const list = html("div", { "data-arrows": "" }, nodeList(title, items, FIRST_DOUBTS));
  byId("answers").append(card(title, items.length > 0 && [list, saveNodes(title, () => items)], remark(note)));
}
