// The browser's notifications of new tickets and unread messages. They hold no customer's words.

import { lastingStore } from "./api.js";
import { byId, fill, words } from "./dom.js";

const isPossible = "Notification" in window && window.isSecureContext;
const isOn = () => isPossible && Notification.permission === "granted" && Boolean(lastingStore.get("notify"));

export class Notifier {
  /** `onChoose` opens the ticket of a notification that was clicked. */
  constructor(onChoose) {
    this.onChoose = onChoose;
    byId("notify").hidden = !isPossible;
    byId("notify").onclick = () => this.toggle();
    this.draw();
  }

  async toggle() {
    const wanted = !isOn();
    const refused = wanted && (await Notification.requestPermission()) !== "granted";
    lastingStore.set("notify", wanted && !refused);
    if (refused) byId("problem").replaceChildren(words.inbox.notify.blocked);
    this.draw();
  }

  draw() {
    byId("notify").textContent = isOn() ? words.inbox.notify.on : words.inbox.notify.off;
    byId("notify").setAttribute("aria-pressed", isOn());
  }

  /** What was there when the page opened is no news. A new ticket comes with a message, and is told once. */
  hear(news) {
    const fresh = this.seen ? news.filter(({ type, seq }) => seq > (this.seen[type] ?? 0)) : [];
    this.seen ??= {};
    for (const { type, seq } of news) this.seen[type] = Math.max(seq, this.seen[type] ?? 0);
    const firsts = fresh.filter((item) => fresh.find(({ ticket }) => ticket === item.ticket) === item);
    if (isOn()) for (const item of firsts) this.show(item);
  }

  show({ type, ticket }) {
    try {
      const title = fill(words.inbox.notify[type], { ticket });
      const shown = new Notification(title, { tag: ticket, renotify: true, icon: "static/icon.svg" });
      shown.onclick = () => {
        window.focus();
        this.onChoose(ticket);
        shown.close();
      };
    } catch {
      // Browsers on phones notify only through a service worker.
      byId("notify").hidden = true;
    }
  }
}
