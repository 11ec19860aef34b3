// One customer's conversations: the one on screen, those with news, and what must outlast a reload.

import { randomId } from "./api.js";
import { lastingStore, tabStore } from "./storage.js";
import { Thread } from "./thread.js";

export const forgetUnsent = () => tabStore.set("unsent", null);

export class Threads {
  /** `onChange` draws the page. */
  constructor(session, onChange) {
    Object.assign(this, { session, onChange, customer: session.subject, list: [], opened: new Map() });
    const saved = tabStore.get("unsent");
    const own = saved?.customer === this.customer ? saved : { draft: "", items: [] };
    this.draft = own.draft;
    for (const [id, items] of own.items) this.opened.set(id, new Thread(this, id, items));
  }

  /** Open the thread that was asked for, or was open last, or else the latest that the server has. */
  async start(wanted) {
    const known = wanted || this.current?.id || lastingStore.get(`thread.${this.customer}`);
    if (known) this.open(known);
    try {
      await this.readList();
    } finally {
      if (!this.current) this.open(this.list[0]?.id);
    }
    await this.refresh();
  }

  open(id = randomId()) {
    if (!this.opened.has(id)) this.opened.set(id, new Thread(this, id));
    this.current = this.opened.get(id);
    lastingStore.set(`thread.${this.customer}`, id);
    this.changed();
  }

  async readList() {
    const { threads } = await this.session.call("GET", "v1/threads");
    if (this.current?.read && JSON.stringify(threads) !== JSON.stringify(this.list)) this.changedAt = Date.now();
    this.list = threads;
    // In a new browser nothing says what was read, so only what comes from now on is news.
    if (!this.seen) this.seen = Object.fromEntries(threads.map(({ id, version }) => [id, version]));
  }

  get hasJustChanged() {
    return Date.now() - this.changedAt < 60_000;
  }

  /** One small request says whether anything has changed. `touched` is read again in any case. */
  async refresh(touched) {
    await this.readList();
    for (const thread of [...this.opened.values()]) {
      if (thread === touched || thread === this.current) await this.catchUp(thread, thread === touched);
      // One that is out of sight is read only to send what waits in it, and its failure is not this one's.
      else if (thread.outbox.items.length) await this.catchUp(thread).catch(() => {});
    }
  }

  async catchUp(thread, anyway) {
    if (this.closed) return;
    const version = this.list.find(({ id }) => id === thread.id)?.version;
    // A confirmation lapses with time alone.
    if (anyway || !thread.read || thread.version !== version || thread.pending) await thread.refresh();
    thread.version = version;
    thread.outbox.advance();
  }

  /** The version of each thread that the customer last had on screen. Their other tabs share it. */
  get seen() {
    return lastingStore.get(`seen.${this.customer}`);
  }

  set seen(versions) {
    lastingStore.set(`seen.${this.customer}`, versions);
  }

  get unread() {
    const { seen } = this;
    return this.list.filter(({ id, version }) => seen[id] !== version).map(({ id }) => id);
  }

  markRead() {
    const { id, version } = this.current;
    if (version !== undefined && this.seen[id] !== version) this.seen = { ...this.seen, [id]: version };
  }

  /** Something to tell the customer, until they next act. */
  tell(problem) {
    this.notice = problem;
    this.changed();
  }

  changed() {
    if (this.closed) return;
    const items = [...this.opened].map(([id, thread]) => [id, thread.outbox.items]).filter(([, each]) => each.length);
    tabStore.set("unsent", { customer: this.customer, draft: this.draft, items });
    this.onChange();
  }

  /** Nothing more is sent, stored or drawn for this customer, whatever is still on its way. */
  close() {
    this.closed = true;
    for (const thread of this.opened.values()) thread.outbox.close();
  }
}
