// Signing in, and calling the service. Addresses are relative, so a proxy may serve the pages under any path.

import { byId, page, showProblem } from "./dom.js";
import { tabStore } from "./storage.js";

export { lastingStore, tabStore } from "./storage.js";

// A connection can die without a word. A live stream says something every 5 s.
const SILENCE_MS = 20_000;
const UPLOAD_MS = 120_000;

export class Problem extends Error {
  /** `detail` is the server's own sentence, in English. */
  constructor(code, detail) {
    super(code);
    Object.assign(this, { code, detail });
  }
}

export const randomId = () => crypto.getRandomValues(new BigUint64Array(2)).reduce((id, n) => id + n.toString(36), "w");

export function subjectOf(token) {
  try {
    const payload = atob(token.match(/^[\w-]+\.([\w-]+)\.[\w-]+$/)[1].replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(payload, (c) => c.charCodeAt(0)))).sub;
  } catch {
    return null;
  }
}

/** Who is using the page. `onSignIn` runs whenever there is a new token. */
export class Session {
  constructor(role, onSignIn) {
    this.role = role;
    this.onSignIn = onSignIn;
    this.token = null;
  }

  /** Take a token from `#token=…`, which browsers never send to a server, or else from earlier in this tab. */
  async start(demoUser) {
    byId("token").form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.signIn(byId("token").value.trim());
      byId("token").value = "";
    });
    window.addEventListener("hashchange", () => this.signInFromAddress());
    if (this.signInFromAddress()) return;
    if (page.demo) await this.signInToDemo(demoUser);
    else if (tabStore.get(this.role)) this.signIn(tabStore.get(this.role));
    else this.signOut();
  }

  /** An empty `#token=` signs out. */
  signInFromAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    if (!given.has("token")) return false;
    history.replaceState(null, "", location.pathname + location.search);
    if (given.get("token")) this.signIn(given.get("token"), given);
    else this.signOut();
    return true;
  }

  async signInToDemo(user) {
    try {
      this.signIn((await this.call("POST", `demo/tokens/${user}`)).token);
    } catch (problem) {
      showProblem(problem, () => this.signInToDemo(user));
    }
  }

  signIn(token, given = new URLSearchParams()) {
    const subject = subjectOf(token);
    if (!subject) return this.signOut(new Problem("unauthorized"));
    this.subject = subject;
    this.keep(token);
    showProblem();
    this.onSignIn(given);
  }

  signOut(problem) {
    this.keep(null);
    showProblem(problem);
  }

  /** The server has refused the token. */
  expire(problem) {
    this.signOut(problem);
  }

  keep(token) {
    this.token = token;
    tabStore.set(this.role, token);
    byId("sign-in").hidden = Boolean(token);
    byId("signed-in").hidden = !token;
  }

  /** `body` is sent as JSON, unless it is a file. */
  async call(method, path, body) {
    return (await this.request(method, path, { body })).json().catch(offline);
  }

  async blob(path) {
    return (await this.request("GET", path)).blob().catch(offline);
  }

  /** `{ data, etag }`. Given the last such pair, it is that one again if nothing has changed. */
  async read(path, last) {
    const response = await this.request("GET", path, { headers: last?.etag && { "If-None-Match": last.etag } });
    if (response.status === 304) return last;
    return { data: await response.json().catch(offline), etag: response.headers.get("ETag") };
  }

  /** Post, and pass each server-sent event to `onEvent` until the reply. */
  async stream(path, body, onEvent, cancelled) {
    const silence = new AbortController();
    const watch = () => setTimeout(() => silence.abort(), SILENCE_MS);
    cancelled.addEventListener("abort", () => silence.abort());
    let timer = watch();
    const headers = { Accept: "text/event-stream" };
    const response = await this.request("POST", path, { body, headers, signal: silence.signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { value, done } = await reader.read().catch(offline);
      if (done) offline();
      clearTimeout(timer);
      timer = watch();
      const blocks = (rest + value).split("\n\n");
      rest = blocks.pop();
      for (const block of blocks) {
        const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
        if (name === "reply") return;
        if (name === "error") throw new Problem(JSON.parse(data).error);
        if (name) onEvent(name, JSON.parse(data));
      }
    }
  }

  async request(method, path, { body, headers, signal } = {}) {
    const token = this.token;
    const isFile = body instanceof Blob;
    const response = await fetch(path, {
      method,
      headers: { Authorization: `Bearer ${token}`, ...(!isFile && { "Content-Type": "application/json" }), ...headers },
      body: isFile ? body : JSON.stringify(body),
      signal: signal ?? AbortSignal.timeout(isFile ? UPLOAD_MS : SILENCE_MS),
    }).catch(offline);
    if (response.ok || response.status === 304) return response;
    const fallback = { error: response.status === 413 ? "too_large" : "other" };
    const { error, message } = await response.json().catch(() => fallback);
    const problem = new Problem(error, message);
    if (response.status === 401 && token && token === this.token) this.expire(problem);
    throw problem;
  }
}

function offline() {
  throw new Problem("offline");
}

/** Run `refresh` every `seconds()`, and when the page comes into view. A failure waits for the next round. */
export async function poll(refresh, seconds) {
  const once = () => refresh().catch(() => {});
  document.addEventListener("visibilitychange", once);
  for (;;) {
    // Asked each second, so that a long wait ends as soon as a shorter one is wanted.
    // The clock decides, as a browser may wake a background tab only once a minute.
    const began = performance.now();
    do await new Promise((wake) => setTimeout(wake, 1000));
    while (performance.now() - began < seconds() * 1000 - 100);
    await once();
  }
}
