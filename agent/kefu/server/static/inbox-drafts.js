// What staff have typed and not sent, kept in the browser for each person and ticket.

import { lastingStore, randomId } from "./api.js";

const KEPT = 100;
const fields = [...document.querySelectorAll("[data-draft]")];

export class Drafts {
  constructor(session) {
    this.session = session;
  }

  get key() {
    return `drafts.${this.session.subject}`;
  }

  of(ticket) {
    return lastingStore.get(this.key)?.[ticket] ?? {};
  }

  change(ticket, change) {
    const others = Object.entries(lastingStore.get(this.key) ?? {}).filter(([id]) => id !== ticket);
    const draft = Object.entries({ ...this.of(ticket), ...change }).filter(([, value]) => value);
    const all = draft.length ? [...others, [ticket, Object.fromEntries(draft)]] : others;
    lastingStore.set(this.key, Object.fromEntries(all.slice(-KEPT)));
  }

  /** Fill every field, so that what was typed for one customer is never sent to the next. */
  show(ticket) {
    const draft = this.of(ticket);
    for (const field of fields) if (field.value !== (draft[field.id] ?? "")) field.value = draft[field.id] ?? "";
  }

  /** The same for the same text until it has arrived, even after a reload. */
  messageId(ticket, text) {
    if (this.of(ticket).sending?.text !== text) {
      this.change(ticket, { sending: { text, id: randomId() } });
    }
    return this.of(ticket).sending.id;
  }
}
