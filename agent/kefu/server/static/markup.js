// A reply's Markdown, which the server has read into a tree. Only these elements are ever made from it.

import { el, link } from "./dom.js";

const TAGS = new Set("p ul ol li strong em s code pre blockquote hr br table thead tbody tr th td".split(" "));

export function drawMarkup(node) {
  if (typeof node === "string") return node;
  const children = node.children.map(drawMarkup);
  if (node.tag === "a") return Object.assign(link(node.href, children), { title: node.href });
  if (/^h\d$/.test(node.tag)) return el("p", el("strong", children));
  const element = el(TAGS.has(node.tag) ? node.tag : "span", children);
  if (node.value !== undefined) element.value = node.value;
  // A wide table scrolls by itself, also by keyboard.
  return node.tag === "table" ? Object.assign(el("div.table", element), { tabIndex: 0 }) : element;
}
