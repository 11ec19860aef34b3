// One conversation. The server's history is the truth: after each delivery it is read again.

import { Problem } from "./api.js";
import { widget } from "./customer.js";
import { page } from "./dom.js";
import { Outbox } from "./outbox.js";

const EMPTY = { messages: [], pending: null, hand_off: null };
const LONGEST_ID = 200;
const language = document.documentElement.lang.split("-")[0];

export class Thread {
  constructor(threads, id, unsent) {
    Object.assign(this, { threads, id, session: threads.session, steps: [], progress: [], turns: [], reads: 0 });
    // A file cannot be stored, so a photo that a reload cut off has to be chosen again.
    const restored = unsent?.map((item) => (item.file ? { ...item, state: "refused", problem: "lost_photo" } : item));
    this.outbox = new Outbox(this, restored);
  }

  get conversation() {
    return this.read?.data ?? EMPTY;
  }

  get pending() {
    return this.conversation.pending;
  }

  /** From the customer in another tab, or from staff. */
  get awaitsAnswer() {
    const cards = this.conversation.messages.at(-1)?.cards ?? [];
    return Boolean(this.pending) || cards.some((card) => ["awaiting_approval", "open"].includes(card.status));
  }

  /** Until the history is read, nobody knows whether a message would answer a confirmation. */
  get isReady() {
    return Boolean(this.read && this.session.token && !this.threads.closed);
  }

  /** What is on its way and not yet in the history. */
  get unsent() {
    return this.outbox.items.filter((item) => !this.conversation.messages.some((message) => message.id === item.id));
  }

  /** A message that the agent was already answering holds nothing up once a person has the thread. */
  isOvertaken(item) {
    return this.conversation.hand_off === "taken" && item.state === "sending" && !this.unsent.includes(item);
  }

  /** When the customer began to wait for the agent, or null if they are not waiting. */
  get waitingSince() {
    const isWaiting = this.conversation.answering || this.outbox.items.some((item) => item.state === "sending");
    this.since = isWaiting && this.conversation.hand_off !== "taken" ? (this.since ?? Date.now()) : null;
    return this.since;
  }

  path(rest, root = "v1") {
    return `${root}/threads/${encodeURIComponent(this.id)}/${rest}`;
  }

  changed() {
    this.threads.changed();
  }

  fits(text, photos = []) {
    return [...text].length + (photos.length ? page.photos.phraseChars : 0) <= page.messageChars;
  }

  async refresh() {
    const count = ++this.reads;
    const read = await this.session.read(this.path("messages"), this.read);
    const turns = page.demo && read !== this.read && (await this.session.call("GET", this.path("turns", "demo")));
    // A slow read must not overwrite a later one.
    if (count < this.shown) return;
    Object.assign(this, { read, shown: count, turns: turns || this.turns });
    // The reply may come this way when the connection that waits for it has been cut.
    const answered = read.data.messages.filter((message) => message.role === "assistant").map((message) => message.id);
    for (const item of this.outbox.items) if (answered.includes(item.id)) this.outbox.remove(item);
    this.outbox.advance();
  }

  say(text, { tapped = false } = {}) {
    const pause = !tapped && !this.pending && this.conversation.hand_off !== "taken";
    const product = widget.product?.length <= LONGEST_ID ? widget.product.trim() || undefined : undefined;
    const item = this.outbox.add({ kind: "message", text, language, product }, { pause });
    const hurry = ({ person }) => person && !item.sealed && this.outbox.change(item, { urgent: true, due: 0 });
    // If this fails, the server still knows the request for what it is when the message gets there.
    if (!item.sealed) this.session.call("POST", "v1/asks-for-a-person", { text }).then(hurry, () => {});
  }

  attach(file) {
    this.outbox.add({ kind: "photo", file, language, urgent: true });
  }

  answer(verb, text) {
    this.outbox.add({ kind: "answer", text, path: `pending/${this.pending.id}`, verb });
  }

  askForPerson(text) {
    if (this.outbox.items.some((item) => item.kind === "person")) this.outbox.retry();
    else this.outbox.add({ kind: "person", text, urgent: true });
  }

  async rate(rating) {
    try {
      await this.session.call("PUT", this.path("rating"), { rating });
      await this.threads.refresh(this);
    } catch (problem) {
      this.threads.tell(problem);
    }
    this.changed();
  }

  async deliver(item, cancelled) {
    if (item.kind === "photo") return this.upload(item);
    if (item.kind === "message") await this.post(item, cancelled);
    if (item.kind === "answer") await this.postAnswer(item);
    if (item.kind === "person") await this.session.call("POST", this.path("hand-off"), { language, message_id: item.id });
    await this.threads.refresh(this);
    // They are waiting for a person already, in another conversation.
    const last = this.conversation.messages.at(-1);
    const elsewhere = last?.id === item.id && last.cards.find((card) => card.type === "hand_off");
    if (!elsewhere || this.threads.current !== this) return;
    this.threads.open(elsewhere.thread);
    await this.threads.refresh();
  }

  async upload(item) {
    const { id } = await this.session.call("POST", this.path("photos"), item.file).catch((problem) => {
      const code = { invalid: "bad_photo", too_large: "bad_photo", conflict: "many_photos" }[problem.code];
      throw code ? new Problem(code) : problem;
    });
    this.outbox.uploaded(item, id);
  }

  async post(item, cancelled) {
    const { text, photos, language, product } = item;
    const message = { text, message_id: item.id, photos, language, product };
    const [steps, progress] = [[], []];
    if (!item.urgent) Object.assign(this, { steps, progress });
    const onEvent = (name, data) => {
      if (name === "step") steps.push(data);
      if (name === "progress") progress.push(data.label);
      this.changed();
    };
    try {
      await this.session.stream(this.path("messages", page.demo ? "demo" : "v1"), message, onEvent, cancelled);
    } finally {
      steps.length = progress.length = 0;
    }
  }

  async postAnswer({ path, verb }) {
    try {
      await this.session.call("POST", this.path(`${path}/${verb}`));
    } catch (problem) {
      if (problem.code !== "not_pending") throw problem;
      // Another tab may have answered it the other way, which is not the same as its having lapsed.
      const { status } = await this.session.call("GET", this.path(path));
      this.threads.tell(new Problem({ confirmed: "was_confirmed", declined: "was_declined" }[status] ?? "not_pending"));
    }
  }
}
