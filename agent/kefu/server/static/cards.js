// The cards under a reply, by their `type`.

import { el, fill, link, showDate, showMoney, showTime, words } from "./dom.js";

const SCANS_SHOWN = 4;
const row = (...cells) => el("div.row", cells.map((cell) => el("span", cell)));
const head = (title, state) => el("div.row", el("strong", title), state && el("span.badge", state));
const amount = (value, currency) => value != null && el("strong.amount", showMoney(value, currency));

const CARDS = {
  order: (card) => [
    head(fill(words.cards.order, { id: card.order_id }), card.status_text),
    ...card.items.map((item) => line(item, card.currency)),
    el("div.row.total", el("span.muted", words.cards.total), amount(card.total, card.currency)),
  ],
  tracking: (card) => [
    head(fill(words.cards.tracking, { id: card.number }), card.status_text),
    el("p.muted", [card.carrier, arrival(card)].filter(Boolean).join(" · ")),
    card.scans.length ? el("ol.scans", card.scans.slice(-SCANS_SHOWN).reverse().map(scan)) : card.location,
  ],
  refund: (card) => [
    head(fill(words.cards.refund, { id: card.refund_id }), card.status_text),
    el("div.row", el("span.muted", fill(words.cards.order, { id: card.order_id })), amount(card.amount, card.currency)),
    Number(card.fee) > 0 && fact(words.cards.fee, showMoney(card.fee, card.currency)),
    ...returning(card),
    card.due_by && fact(words.cards.due_by, showDate(card.due_by)),
  ],
  exchange: (card) => [
    head(fill(words.cards.exchange, { id: card.exchange_id }), card.status_text),
    about(card),
    ...card.items.map((item) => el("p", `${item.from} → ${item.to}`)),
    difference(card),
    ...returning(card),
  ],
  request: (card) => [
    head(card.title, card.status_text),
    about(card, card.request_id),
    ...card.details.map(({ label, value }) => fact(label, value)),
  ],
  product: (card) => [
    head(card.name, card.stock_text),
    el("div.row", el("span", card.variant), amount(card.price, card.currency)),
    el("div.row.muted", el("small", asOf(card.at)), card.url && link(card.url, words.cards.view_product)),
  ],
};

export const asOf = (moment) => moment && fill(words.common.as_of, { time: showTime(moment) });
const scan = ({ at, text }) => el("li", el("span", text), el("small.muted", showTime(at)));
const fact = (label, value) => value && el("p.fact", el("span.muted", label), el("span", value));

function about({ order_id }, reference) {
  return el("p.muted", [reference, order_id && fill(words.cards.order, { id: order_id })].filter(Boolean).join(" · "));
}

function line({ name, quantity, price }, currency) {
  return row(name, `${price == null ? "" : showMoney(price, currency)} × ${quantity}`);
}

function difference({ difference: sum, currency }) {
  if (!Number(sum)) return el("p.total.muted", words.cards.no_difference);
  const label = Number(sum) > 0 ? words.cards.to_pay : words.cards.paid_back;
  return el("div.row.total", el("span.muted", label), amount(sum.replace("-", ""), currency));
}

function returning({ return_address, return_by, tracking_number }) {
  return [
    fact(words.cards.return_address, return_address),
    fact(words.cards.return_by, return_by && showDate(return_by)),
    fact(words.cards.return_tracking, tracking_number),
  ];
}

function arrival(card) {
  if (card.signed_at) return fill(words.cards.signed, { time: showTime(card.signed_at) });
  return card.due_on && fill(words.cards.due, { date: showDate(card.due_on) });
}

export function drawCard(card) {
  try {
    return el(`div.card.${card.type}`, CARDS[card.type](card));
  } catch {
    // A shop's own tool may send a card of another shape. The reply's text says it all without.
    return null;
  }
}
