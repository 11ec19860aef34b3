// The list of tickets: what it is narrowed to, and one page of it.

import { tabStore } from "./api.js";
import { button, byId, drawIfChanged, drawList, el, fill, showMoney, showTime, words } from "./dom.js";
import { nameCustomer } from "./staff.js";

const PAGE = 30;
const TYPING_MS = 250;
const VIEWS = {
  waiting: { status: "waiting" },
  mine: { status: "waiting", mine: true },
  unread: { status: "waiting", unread: true },
  open: { status: "open" },
  closed: { status: "closed" },
  all: { status: "all" },
};
const title = document.title;

export const reasonOf = (ticket) => ticket.refund?.reason || ticket.exchange?.reason || ticket.reason;

export function drawState(ticket) {
  const state = ticket.status === "closed" && !ticket.staff ? "ended" : ticket.status;
  return el(state === "open" ? "span.badge.warn" : "span.badge", fill(words.inbox.states[state], ticket));
}

export class Queue {
  /** `onChange` runs when another page or filter is wanted. */
  constructor(onChange, onChoose) {
    this.onChange = onChange;
    this.onChoose = onChoose;
    this.fields = byId("filters").elements;
    this.filter = tabStore.get("queue") ?? { q: "", view: "waiting", kind: "", offset: 0 };
    this.showFilter();
    byId("filters").onsubmit = (event) => event.preventDefault();
    byId("filters").oninput = ({ target: { name, value } }) => {
      // A search looks through closed tickets too, unless the view was narrowed on purpose.
      const begunOrEnded = name === "q" && Boolean(value) !== Boolean(this.filter.q);
      const [from, to] = value ? ["waiting", "all"] : ["all", "waiting"];
      this.narrow({ [name]: value, ...(begunOrEnded && this.filter.view === from && { view: to }) }, TYPING_MS);
    };
    byId("earlier").onclick = () => this.narrow({ offset: Math.max(0, this.filter.offset - PAGE) });
    byId("later").onclick = () => this.narrow({ offset: this.filter.offset + PAGE });
    byId("news").onclick = () => this.narrow({ q: "", view: "unread", kind: "" });
  }

  get query() {
    const { view, ...rest } = this.filter;
    return new URLSearchParams({ ...VIEWS[view], ...rest, limit: PAGE });
  }

  narrow(change, delay = 0) {
    this.filter = { ...this.filter, offset: 0, ...change };
    tabStore.set("queue", this.filter);
    this.showFilter();
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onChange, delay);
  }

  showFilter() {
    // Setting a field to the value that it has would end an input method's composition.
    for (const field of this.fields) if (field.value !== this.filter[field.name]) field.value = this.filter[field.name];
  }

  draw({ tickets, total, next_offset, unread }, chosen) {
    const { offset, view } = this.filter;
    if (offset && !tickets.length) this.narrow({ offset: Math.max(0, Math.ceil(total / PAGE) - 1) * PAGE });
    const keyOf = (ticket) => [ticket.id, ticket.status, ticket.staff, ticket.unread, reasonOf(ticket)].join(" ");
    drawList(byId("tickets"), tickets, keyOf, (ticket) => this.drawTicket(ticket));
    for (const entry of byId("tickets").children) entry.setAttribute("aria-current", entry.dataset.ticket === chosen);
    drawIfChanged(byId("queue-title"), [view, total], () => [words.inbox.views[view], " ", el("span.badge", `${total}`)]);
    byId("paging").hidden = !offset && !next_offset;
    byId("earlier").disabled = !offset;
    byId("later").disabled = !next_offset;
    byId("range").textContent = `${offset + 1}–${offset + tickets.length} / ${total}`;

    const news = unread ? fill(words.inbox.news, { count: unread }) : "";
    Object.assign(byId("news"), { textContent: news, hidden: !news });
    byId("back").textContent = `← ${[words.inbox.back, news].filter(Boolean).join(" · ")}`;
    document.title = unread ? `(${unread}) ${title}` : title;
  }

  drawTicket(ticket) {
    const { refund, unread } = ticket;
    const entry = button("button.ticket", "", () => this.onChoose(ticket.id));
    const mark = Object.assign(el("span.unread", `${unread}`), { title: fill(words.inbox.unread, { count: unread }) });
    entry.dataset.ticket = ticket.id;
    entry.append(
      el("span.row", el("strong", words.inbox.kinds[ticket.kind], " ", unread > 0 && mark), drawState(ticket)),
      el("span.reason", refund && `${showMoney(refund.amount, refund.currency)} · `, reasonOf(ticket)),
      el("small.muted", [ticket.id, nameCustomer(ticket.customer_id), showTime(ticket.created_at)].join(" · ")),
    );
    return entry;
  }
}
