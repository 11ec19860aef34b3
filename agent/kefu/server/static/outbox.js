// What the customer has said or pressed in one thread, until the server has answered it.
//
// An item is a `message`, a `photo` to upload, an `answer` to a confirmation, or a call for a `person`. They go one at
// a time and in order, except that an `urgent` one waits for nothing. Each is safe to send twice, so a failure is
// tried again.

import { randomId } from "./api.js";

// A burst of short messages is one request: sending waits for a pause, and a little longer while keys are pressed.
const PAUSE_MS = 1200;
const TYPING_MS = 2500;
const LONGEST_PAUSE_MS = 8000;
const FINAL = ["invalid", "too_large", "forbidden", "bad_photo", "many_photos"];
// After any other failure, the server may have acted and only its answer been lost.
const TURNED_AWAY = [...FINAL, "unauthorized", "rate_limited"];

export class Outbox {
  /** `thread` delivers the items, and knows what awaits confirmation. `saved` are the items from before a reload. */
  constructor(thread, saved = []) {
    this.thread = thread;
    this.items = saved.map((item) => ({ ...item, state: item.state === "refused" ? item.state : "queued", due: 0 }));
    this.sending = new Map();
  }

  add(fields, { pause = false } = {}) {
    const item = { id: randomId(), text: "", photos: [], state: "queued", failures: 0, ...fields };
    this.items.push(Object.assign(item, { saw: this.thread.pending?.id, added: Date.now(), due: 0 }));
    if (pause) this.waitForMore(PAUSE_MS);
    this.advance();
    return item;
  }

  waitForMore(pause = TYPING_MS) {
    for (const item of this.items.filter((each) => each.kind === "message" && !each.sealed)) {
      item.due = Math.min(Date.now() + pause, item.added + LONGEST_PAUSE_MS);
    }
  }

  /** An uploaded photo takes its place in line as a message, which others may join. */
  uploaded(item, photo) {
    const fields = { id: randomId(), kind: "message", state: "queued", photos: [photo], added: Date.now() };
    this.items = this.items.map((each) => (each === item ? { ...item, ...fields, file: null, urgent: false } : each));
    this.waitForMore(PAUSE_MS);
  }

  /** Words written before a confirmation was shown are no answer to it: a stray "ok" must not confirm a refund. */
  isHeld(item) {
    const asked = this.thread.pending?.id;
    return item.kind === "message" && !item.sealed && !item.urgent && Boolean(asked) && item.saw !== asked;
  }

  stateOf(item) {
    return item.state === "queued" && this.isHeld(item) ? "held" : item.state;
  }

  change(item, fields) {
    Object.assign(item, fields);
    this.advance();
  }

  remove(item) {
    this.items = this.items.filter((each) => each !== item);
    this.sending.get(item)?.abort();
    this.advance();
  }

  retry() {
    for (const item of this.items) if (item.state === "failed") item.due = 0;
    this.advance();
  }

  close() {
    clearTimeout(this.timer);
    for (const request of this.sending.values()) request.abort();
  }

  /** Send whatever may go now, and come back for what has to wait. */
  advance() {
    clearTimeout(this.timer);
    const isLive = (item) => item.state !== "refused" && !this.isHeld(item) && !this.thread.isOvertaken(item);
    const live = this.thread.isReady ? this.items.filter(isLive) : [];
    const inLine = live.filter((item) => !item.urgent);
    // Words wait for the photos that are being uploaded, and go with them.
    const holdsUp = (item) => item.state === "sending" && (!item.urgent || item.kind === "photo");
    const first = live.some(holdsUp) ? [] : inLine.slice(0, 1);
    const next = [...live.filter((item) => item.urgent), ...first].filter((item) => item.state !== "sending");
    const now = Date.now();
    const waits = next.map((item) => item.due - now).filter((wait) => wait > 0);
    for (const item of next.filter((each) => each.due <= now)) {
      if (item.kind === "message" && !item.sealed) this.seal(item, item.urgent ? [] : inLine.slice(1));
      this.send(item);
    }
    if (waits.length) this.timer = setTimeout(() => this.advance(), Math.min(...waits));
    this.thread.changed();
  }

  /** Join the messages that follow to this one. Once it has been tried it never changes, so a resend is the same. */
  seal(item, following) {
    for (const other of following) {
      const text = [item.text, other.text].filter(Boolean).join("\n");
      const photos = [...item.photos, ...other.photos];
      if (other.kind !== "message" || other.sealed || !this.thread.fits(text, photos)) break;
      Object.assign(item, { id: randomId(), text, photos });
      this.items.splice(this.items.indexOf(other), 1);
    }
    item.sealed = true;
  }

  async send(item) {
    const request = new AbortController();
    this.sending.set(item, request);
    const before = item.mayHaveArrived;
    Object.assign(item, { state: "sending", mayHaveArrived: item.kind !== "photo" });
    try {
      await this.thread.deliver(item, request.signal);
      this.items = this.items.filter((each) => each !== item);
      this.retry();
    } catch (problem) {
      // The session has dealt with an expired token, and the item goes with the next.
      const state = FINAL.includes(problem.code) ? "refused" : problem.code === "unauthorized" ? "queued" : "failed";
      const due = state === "failed" ? Date.now() + Math.min(30, 3 * 2 ** item.failures++) * 1000 : 0;
      const mayHaveArrived = TURNED_AWAY.includes(problem.code) ? before : item.mayHaveArrived;
      this.change(item, { state, due, mayHaveArrived, problem: problem.code ?? "other" });
    } finally {
      this.sending.delete(item);
    }
  }
}
