// Messages, with their photos, cards and sources.

import { asOf, drawCard } from "./cards.js";
import { drawIfChanged, drawList, el, link, showTime, words } from "./dom.js";
import { drawMarkup } from "./markup.js";

/** A photo needs the token, which an address cannot carry, so it is fetched and shown from memory. */
function drawPhoto(id, loadPhoto) {
  const node = Object.assign(el("a.photo", words.common.photo), { target: "_blank" });
  const load = async () => {
    node.href = URL.createObjectURL(await loadPhoto(id));
    node.replaceChildren(Object.assign(el("img"), { src: node.href, alt: words.common.photo }));
  };
  const keepTrying = () => load().catch(() => setTimeout(() => node.isConnected && keepTrying(), 10_000));
  keepTrying();
  return node;
}

function drawText({ text, markup }) {
  return markup?.length ? el("div.bubble.markup", markup.map(drawMarkup)) : text && el("p.bubble", text);
}

function drawSources(sources) {
  const named = sources.filter((source) => source.title || source.url);
  const distinct = new Map(named.map((source) => [`${source.title} ${source.url}`, source]));
  const items = [...distinct.values()].map((source) => {
    return Object.assign(el("li", link(source.url, source.title || source.url)), { title: asOf(source.at) });
  });
  return items.length > 0 && el("div.sources", el("span.muted", words.common.sources), el("ul", items));
}

/** `mine` lists the roles on the reader's side. `nameOf` says who wrote a message. `loadPhoto` gives a photo's blob. */
export function drawMessages(node, messages, mine, nameOf, loadPhoto) {
  const draw = (message) =>
    el(
      `div.message.${message.role}.${mine.includes(message.role) ? "mine" : "theirs"}`,
      el("small.who"),
      message.photos?.length > 0 && el("div.photos", message.photos.map((id) => drawPhoto(id, loadPhoto))),
      drawText(message),
      (message.cards ?? []).map(drawCard),
      drawSources(message.sources ?? []),
      el("div.state"),
    );
  // Its cards are kept up to date, and its words change when the confirmation in them is answered.
  const keyOf = ({ role, id, asks, text, cards }) => JSON.stringify([role, id, Boolean(asks) && !text, cards ?? []]);
  drawList(node, messages, keyOf, draw);
  // A message that is on its way gets its time only once the server has it.
  messages.forEach((message, index) => {
    const who = (at) => [nameOf(message), at && ` · ${showTime(at)}`];
    drawIfChanged(node.children[index].firstChild, message.at ?? "", who);
  });
}
