// Who the customer is: by a token in the address, from the shop's page around the widget, or as a guest.

import { Problem, Session, subjectOf } from "./api.js";
import { byId, page, showProblem } from "./dom.js";
import { refused, tabStore } from "./storage.js";

const framed = window.parent !== window;
const isGuest = (token) => Boolean(subjectOf(token)?.startsWith(page.guestPrefix));
// How long the chat stays in use while the shop renews a token. A renewal sooner after the last one has failed.
const RENEWAL_MS = 10_000;

/** Only sites in `server.allowed_origins` can frame this page, so the parent is one of them. */
export const tellShop = (message) => framed && window.parent.postMessage(message, "*");
export const widget = { present: framed && new URLSearchParams(location.search).has("widget"), closed: false };

export class CustomerSession extends Session {
  /** `onLogOut` must leave nothing of the customer in the page. `onShown` runs when the widget opens or closes. */
  constructor({ onSignIn, onLogOut, onShown }) {
    super("customer", onSignIn);
    Object.assign(this, { onLogOut, onShown, renewals: 0, askedAt: -Infinity });
    byId("guest")?.addEventListener("submit", (event) => this.signInAsGuest(event));
    byId("sign-out").onclick = () => this.signOut();
    byId("token").form.hidden = widget.present || page.guests;
    byId("language").onclick = (event) => this.changeLanguage(event);
  }

  async start(demoUser) {
    if (framed && !isGuest(tabStore.get(this.role))) tabStore.set(this.role, null);
    if (!widget.present) return super.start(demoUser);
    window.addEventListener("message", ({ source, data }) => source === window.parent && this.hear(data, demoUser));
    tellShop("kefu:ready");
  }

  hear(message, demoUser) {
    if (message?.kefu === "start") {
      refused.values = message.kept ?? {};
      refused.onChange = () => tellShop({ kefu: "keep", kept: refused.values });
      // The shop's pages have no token for a guest, who stays signed in from one to the next.
      message.token ||= tabStore.get(this.role) ?? message.token;
    }
    if (["start", "shown"].includes(message?.kefu)) {
      widget.closed = !message.open;
      this.onShown();
    }
    if (["start", "token"].includes(message?.kefu)) {
      if (message.token) this.signIn(message.token, new URLSearchParams({ thread: message.thread ?? "" }));
      else if (page.demo && message.token === undefined && message.kefu === "start") this.signInToDemo(demoUser);
      else this.signOut();
    }
  }

  async signInAsGuest(event) {
    event.preventDefault();
    const form = event.target;
    try {
      this.signIn((await this.call("POST", "v1/guests", Object.fromEntries(new FormData(form)))).token);
      form.reset();
    } catch (problem) {
      const code = { not_found: "no_such_order", invalid: "no_such_order", rate_limited: "many_guesses" }[problem.code];
      showProblem(code ? new Problem(code) : problem);
    }
  }

  keep(token) {
    clearTimeout(this.renewing);
    clearTimeout(this.hiding);
    super.keep(token);
    // A frame never stores the shop's token: it would outlive the shop's own logout.
    const shops = framed && !isGuest(token);
    if (shops) tabStore.set(this.role, null);
    byId("sign-out").hidden = !token || shops || Boolean(page.demo);
  }

  /** With a problem the token is no good, and what the customer wrote waits for their next one. */
  signOut(problem) {
    super.signOut(problem);
    if (problem) this.askForToken();
    else this.onLogOut();
  }

  expire(problem) {
    if (isGuest(this.token)) return super.signOut(problem);
    if (!framed || this.justAsked()) return this.signOut(problem);
    this.token = null;
    this.hiding = setTimeout(() => this.signOut(problem), RENEWAL_MS);
    this.askForToken();
  }

  justAsked() {
    return performance.now() - this.askedAt < RENEWAL_MS;
  }

  /** Ask the shop's page at once, and then ever more slowly until it gives a token that works. */
  askForToken() {
    if (!this.justAsked()) this.renewals = 0;
    const ask = () => {
      this.renewals++;
      this.askedAt = performance.now();
      tellShop("kefu:expired");
      later();
    };
    const later = () => (this.renewing = setTimeout(ask, Math.min(60, 2 ** this.renewals) * 1000));
    if (this.renewals) later();
    else ask();
  }

  /** The page is loaded anew, so a frame takes its token along. It adds nothing to the browser's history. */
  changeLanguage(event) {
    event.preventDefault();
    const address = new URL(location);
    address.searchParams.set("lang", event.currentTarget.lang);
    if (framed && !widget.present && this.token) address.hash = `token=${this.token}`;
    location.replace(address);
  }
}
