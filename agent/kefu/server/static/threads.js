// One customer's conversations: the one on screen, those with news, and what must outlast a reload.

import { randomId } from "./api.js";
import { lastingStore, tabStore } from "./storage.js";
import { Thread } from "./thread.js";
import { isVisitor, isVisitorId, passVisitorsThreads, rememberVisitor } from "./visitor.js";

const NOTHING_UNSENT = { drafts: [], items: [] };

export const forgetUnsent = () => tabStore.set("unsent", null);

export class Threads {
  /** `onChange` draws the page. */
  constructor(session, onChange) {
    Object.assign(this, { session, onChange, customer: session.subject, list: [], opened: new Map() });
    const saved = tabStore.get("unsent");
    // What a visitor had yet to send goes on under the name that they sign in with.
    const isTheirs = saved?.customer === this.customer || (isVisitorId(saved?.customer) && !isVisitorId(this.customer));
    const own = isTheirs ? saved : NOTHING_UNSENT;
    this.drafts = new Map(own.drafts);
    for (const [id, items] of own.items) this.opened.set(id, new Thread(this, id, items));
  }

  /** What is typed and not sent in the open thread. */
  get draft() {
    return this.drafts.get(this.current?.id) ?? "";
  }

  set draft(text) {
    if (text) this.drafts.set(this.current.id, text);
    else this.drafts.delete(this.current.id);
  }

  /** A visitor is forgotten with their tab. */
  get store() {
    return isVisitorId(this.customer) ? tabStore : lastingStore;
  }

  /** Open the thread that was asked for, or was open last in this tab or any, or else the server's latest. */
  async start(wanted) {
    const key = `thread.${this.customer}`;
    const passed = await passVisitorsThreads(this.session);
    if (this.closed) return;
    const known = wanted || passed || this.current?.id || tabStore.get(key) || lastingStore.get(key);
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
    for (const store of [tabStore, this.store]) store.set(`thread.${this.customer}`, id);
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
    const passed = await passVisitorsThreads(this.session);
    if (passed && !this.closed) this.open(passed);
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
    // A confirmation lapses with time alone, and a turn that a crash cut short goes on when it is read.
    const mayHaveChanged = thread.version !== version || thread.pending || thread.conversation.answering;
    if (anyway || !thread.read || mayHaveChanged) await thread.refresh();
    thread.version = version;
    thread.outbox.advance();
  }

  /** The version of each thread that the customer last had on screen. Their other tabs share it. */
  get seen() {
    return this.store.get(`seen.${this.customer}`);
  }

  set seen(versions) {
    this.store.set(`seen.${this.customer}`, versions);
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
    tabStore.set("unsent", { customer: this.customer, drafts: [...this.drafts], items });
    if (this.current && isVisitor(this.session.token)) rememberVisitor(this.session.token, this);
    this.onChange();
  }

  /** Nothing more is sent, stored or drawn for this customer, whatever is still on its way. */
  close() {
    this.closed = true;
    for (const thread of this.opened.values()) thread.outbox.close();
  }
}
