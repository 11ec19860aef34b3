// Who the customer is: by a token in the address, from the shop's page around the widget, as a guest, or a visitor.

import { Problem, Session, subjectOf } from "./api.js";
import { byId, page, showProblem } from "./dom.js";
import { refused, tabStore } from "./storage.js";
import { forgetVisitor, isVisitor } from "./visitor.js";

const framed = window.parent !== window;
const isGuest = (token) => Boolean(subjectOf(token)?.startsWith(page.guestPrefix));
/** A token that this page got for itself, and not from the shop. */
const isOwn = (token) => isGuest(token) || isVisitor(token);
// How long the chat stays in use while the shop renews a token. A renewal sooner after the last one has failed.
const RENEWAL_MS = 10_000;

/** Only sites in `server.allowed_origins` can frame this page, so the parent is one of them. */
export const tellShop = (message) => framed && window.parent.postMessage(message, "*");
const query = new URLSearchParams(location.search);
/** `product` names the product whose page the chat is on. */
export const widget = { present: framed && query.has("widget"), closed: false, product: query.get("product") };

export class CustomerSession extends Session {
  /** `onLogOut` must leave nothing of the customer in the page. `onShown` runs when the widget opens or closes. */
  constructor({ onSignIn, onLogOut, onShown }) {
    super("customer", onSignIn);
    Object.assign(this, { onLogOut, onShown, renewals: 0, askedAt: -Infinity });
    byId("guest")?.addEventListener("submit", (event) => this.signInAsGuest(event));
    byId("sign-out").onclick = () => this.signOut();
    byId("as-visitor").onclick = () => this.signInAsVisitor();
    byId("close").hidden = !widget.present;
    byId("close").onclick = () => tellShop("kefu:close");
    byId("token").form.hidden = widget.present || page.guests || page.visitors;
    byId("language").onclick = (event) => this.changeLanguage(event);
  }

  async start(demoUser) {
    if (framed && !isOwn(tabStore.get(this.role))) tabStore.set(this.role, null);
    if (!widget.present) return super.start(demoUser);
    window.addEventListener("message", ({ source, data }) => source === window.parent && this.hear(data, demoUser));
    tellShop("kefu:ready");
  }

  hear(message, demoUser) {
    if (message?.kefu === "start") {
      refused.values = message.kept ?? {};
      refused.onChange = () => tellShop({ kefu: "keep", kept: refused.values });
      // The shop's pages have no token for a guest or a visitor, who stays signed in from one to the next.
      message.token ||= tabStore.get(this.role) ?? message.token;
    }
    if (["start", "product"].includes(message?.kefu)) widget.product = message.product;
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

  async signInAsVisitor() {
    if (this.isAdmitting) return;
    this.isAdmitting = true;
    byId("sign-in").hidden = true;
    const admitted = await this.call("POST", "v1/visitors").catch((problem) => ({ problem }));
    this.isAdmitting = false;
    if (this.token) return; // The shop's token came first.
    if (admitted.token) this.signIn(admitted.token);
    else super.signOut(admitted.problem);
  }

  keep(token) {
    clearTimeout(this.renewing);
    clearTimeout(this.hiding);
    super.keep(token);
    // A frame never stores the shop's token: it would outlive the shop's own logout.
    const shops = framed && !isOwn(token);
    if (shops) tabStore.set(this.role, null);
    byId("sign-out").hidden = !token || shops || isVisitor(token) || Boolean(page.demo);
    byId("offer-sign-in").hidden = !isVisitor(token);
    if (!token) byId("sign-in-guest").append(byId("guest") ?? "");
  }

  /** With a problem the token is no good, and what the customer wrote waits for their next one. */
  signOut(problem) {
    if (!problem && isVisitor(this.token)) return; // They have nothing to log out of.
    super.signOut(problem);
    if (problem) return this.askForToken();
    this.onLogOut();
    forgetVisitor();
    if (page.visitors) this.signInAsVisitor();
  }

  expire(problem) {
    if (isOwn(this.token)) return super.signOut(problem);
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
