// The ticket that is open: what it asks for, its order, its conversation, and what can be done about it.

import { drawMessages } from "./conversation.js";
import { byId, drawIfChanged, el, fill, following, showDate, showMoney, showTime, words } from "./dom.js";
import { drawState, reasonOf } from "./inbox-queue.js";
import { nameCause, nameCustomer } from "./staff.js";
import { drawTrace } from "./trace.js";

const language = document.documentElement.lang.split("-")[0];
const listed = (...parts) => parts.filter(Boolean).join(" · ");

/** A line with no count is refunded whole. */
function drawGoods({ order_id, item_ids, quantities }, order) {
  const items = order?.id === order_id ? order.items : [];
  return item_ids.map((id) => {
    const item = items.find((each) => each.id === id);
    const name = (language !== "zh" && item?.name_en) || item?.name || id;
    const count = quantities[id] ?? item?.quantity;
    return el("p", listed(name, item?.variant, item?.sku), count && ` × ${count}`);
  });
}

function drawContact({ order, order_id }) {
  const contact = order?.id === order_id && listed(order.phone, order.email);
  return contact && el("p", el("span.muted", words.inbox.contact), " ", contact);
}

function drawRefund(refund, order) {
  const about = listed(
    fill(words.cards.order, { id: refund.order_id }),
    words.inbox.refund_kinds[refund.kind],
    words.inbox.refund_states[refund.status],
  );
  const amount = el("strong.amount", showMoney(refund.amount, refund.currency));
  const route = refund.refund_to && el("p", el("span.muted", words.inbox.refund_to), " ", refund.refund_to);
  return [el("p", amount, " ", about), ...drawGoods(refund, order), route, drawReturn(refund)];
}

function drawExchange(exchange, order) {
  const oldName = (id) => (order?.id === exchange.order_id && order.items.find((item) => item.id === id)?.name) || id;
  const difference = fill(words.inbox.difference, { amount: showMoney(exchange.difference, exchange.currency) });
  return [
    ...exchange.swaps.map((swap) => el("p", `${oldName(swap.item_id)} → ${swap.new_name} (${swap.new_sku})`)),
    el("p", listed(difference, words.inbox.exchange_states[exchange.status])),
    drawReturn(exchange),
  ];
}

function drawReturn({ status, return_by, tracking_number }) {
  const parcel = tracking_number ? fill(words.cards.tracking, { id: tracking_number }) : words.inbox.no_parcel;
  const deadline = return_by && fill(words.inbox.return_by, { date: showDate(return_by) });
  return status === "awaiting_return" && el("p", listed(parcel, deadline));
}

function drawRequest({ title, details }) {
  const rows = details.flatMap(({ label, value }) => [el("dt.muted", label), el("dd", value)]);
  return [el("p.cause", title), rows.length > 0 && el("dl.details", rows)];
}

function drawReason(ticket) {
  const why = ticket.differences.join("\n") || reasonOf(ticket);
  return [ticket.cause && el("p.cause", nameCause(ticket.cause)), why && el("p.why", why)];
}

function drawSummary(ticket) {
  const link = Object.assign(el("a", ticket.id), { href: `#ticket=${ticket.id}` });
  const references = listed(ticket.refund_id, ticket.exchange_id, showTime(ticket.created_at));
  const outcome = words.inbox.outcomes[ticket.outcome];
  return [
    el("p", drawState(ticket), " ", outcome && el("span.badge", outcome), " ", el("small.muted", link, " · ", references)),
    ...(ticket.refund ? drawRefund(ticket.refund, ticket.order) : []),
    ...(ticket.exchange ? drawExchange(ticket.exchange, ticket.order) : []),
    ...(ticket.request ? drawRequest(ticket.request) : drawReason(ticket)),
    drawContact(ticket),
  ];
}

function drawUnits(item, left, wanted) {
  const count = Object.assign(el("input"), { type: "number", name: item.id, min: 0, max: left, value: wanted });
  count.setAttribute("aria-label", fill(words.inbox.units_of, { name: item.name, left }));
  return el("label", count, `/ ${left} · ${item.name}`);
}

function drawOtherTicket(ticket) {
  const link = Object.assign(el("a", `${words.inbox.kinds[ticket.kind]} ${ticket.id}`), { href: `#ticket=${ticket.id}` });
  return el("p", link, " ", drawState(ticket), " ", words.inbox.outcomes[ticket.outcome]);
}

/** Goodwill is for no item, so it has no price to go by. */
export function drawGrantKind() {
  const goodwill = byId("goodwill").checked;
  byId("items").hidden = byId("items").disabled = goodwill || !byId("items").querySelector("input");
  Object.assign(byId("amount"), { required: goodwill, placeholder: goodwill ? "" : words.inbox.all_left });
}

/** What a decision is called on this ticket. */
function labelOf(decision, ticket) {
  const onReview = {
    approve: words.inbox.release_held,
    reject: words.inbox.void_held,
    complete: ticket.cause === "goods_kept" ? words.inbox.goods_returned : ticket.decisions.includes("approve") && words.inbox.settled_by_shop,
  };
  if (ticket.cause === "payment" && decision === "complete") return words.inbox.paid_otherwise;
  return (ticket.kind === "review" && onReview[decision]) || words.inbox[decision];
}

function drawOrder({ id, order, order_ids, refund }, mayGrant) {
  const choices = [...new Set([order?.id ?? "", ...(order_ids ?? [])])];
  drawIfChanged(byId("order"), choices, () => choices.map((choice) => new Option(choice || words.inbox.no_order, choice)));
  byId("order").value = choices[0];
  const lines = order?.lines ?? (order_ids ? [] : [words.inbox.orders_down]);
  drawIfChanged(byId("order-lines"), lines, () => lines.map((line) => el("li", line)));
  byId("granting").hidden = !(mayGrant && order?.left > 0);
  const others = order?.tickets ?? [];
  drawIfChanged(byId("others"), others, () => others.length > 0 && [el("h3.caption", words.inbox.other_tickets), ...others.map(drawOtherTicket)]);
  if (!order) return;
  byId("amount").max = order.left;
  const replaces = ["awaiting_approval", "awaiting_return", "held"].includes(refund?.status);
  const left = fill(words.inbox.left, { amount: showMoney(order.left, order.currency) });
  byId("left").textContent = listed(left, replaces && words.inbox.replaces);
  const drawLine = (item) => drawUnits(item, order.units_left[item.id], (replaces && order.units[item.id]) || 0);
  drawIfChanged(byId("items"), [id, order.id, order.units_left], () => [
    el("legend", words.inbox.items),
    ...order.items.filter((item) => order.units_left[item.id] > 0).map(drawLine),
  ]);
  drawGrantKind();
}

function drawControls(ticket, me, decisions) {
  const open = ticket.status !== "closed";
  const colleagues = open && ticket.staff && ticket.staff !== me;
  for (const button of document.querySelectorAll("[data-decision]")) {
    button.hidden = !decisions.includes(button.dataset.decision);
    drawIfChanged(button, labelOf(button.dataset.decision, ticket), String);
  }
  byId("take").textContent = colleagues ? fill(words.inbox.take_from, ticket) : words.inbox.take;
  byId("take").classList.toggle("primary", Boolean(colleagues) || ticket.kind === "hand_off");
  byId("take").hidden = !open || ticket.staff === me;
  byId("release").hidden = !open || ticket.staff !== me;
  // What was typed stays in view when it can no longer be sent, so that it can be copied.
  byId("note").hidden = !(decisions.length && !ticket.erased) && !byId("note").value;
  byId("send").disabled = !open || colleagues || ticket.erased;
  byId("composer").hidden = (!open || ticket.erased) && !byId("reply").value;
}

/** Who the customer's next message goes to. */
function drawHolder({ held_by, status, erased }, me) {
  const phrases = words.inbox.holder;
  const others = held_by ? fill(phrases.colleague, { staff: held_by }) : status !== "closed" && phrases.agent;
  drawIfChanged(byId("holder"), !erased && (held_by === me ? phrases.you : others), (phrase) => phrase);
  byId("holder").classList.toggle("held", Boolean(held_by));
}

export function drawCase({ turns, facts, messages, ...ticket }, me, loadPhoto) {
  const decisions = !ticket.staff || ticket.staff === me ? ticket.decisions : [];
  const staffNames = new Map(turns.map((turn) => [turn.id, turn.actor.replace("staff:", "")]));
  const writerOf = ({ role, id }) => (role === "staff" ? `${words.roles.staff} ${staffNames.get(id)}` : words.roles[role]);
  byId("case").hidden = false;
  byId("erased").hidden = !ticket.erased;
  drawIfChanged(byId("case-title"), `${words.inbox.kinds[ticket.kind]} · ${nameCustomer(ticket.customer_id)}`, String);
  drawIfChanged(byId("facts"), facts, () => facts.map((fact) => el("li", fact)));
  drawOrder(ticket, decisions.includes("grant"));
  drawTrace(byId("trace"), turns.filter((turn) => turn.reply?.text));
  following(byId("scroller"), () => {
    drawIfChanged(byId("summary"), { ...ticket, unread: 0 }, drawSummary);
    drawControls(ticket, me, decisions);
    drawHolder(ticket, me);
    drawMessages(byId("messages"), messages, ["staff", "assistant"], writerOf, loadPhoto);
  });
}

/** Until the next ticket is drawn, the last one's buttons would act on it. */
export function clearCase() {
  byId("case").hidden = true;
  byId("granting").open = byId("goodwill").checked = false;
  byId("confirming").close();
  byId("messages").replaceChildren();
  byId("trace").replaceChildren();
}
