// Someone who is not signed in: their token, the offer to sign in, and the threads that follow them when they do.

import { subjectOf } from "./api.js";
import { byId, page } from "./dom.js";
import { tabStore } from "./storage.js";

export const isVisitorId = (id) => Boolean(id?.startsWith(page.visitorPrefix));
export const isVisitor = (token) => isVisitorId(subjectOf(token));
export const forgetVisitor = () => tabStore.set("visitor", null);

/** Keep what it takes to pass this tab's visitor on. The thread on screen comes last. */
export function rememberVisitor(token, { current, list, draft }) {
  const others = list.map(({ id }) => id).filter((id) => id !== current.id);
  const isInUse = others.length < list.length || current.outbox.items.length > 0 || draft;
  tabStore.set("visitor", { token, threads: isInUse ? [...others, current.id] : others });
}

/** Give the visitor's threads to whoever is now signed in. Resolves to the one to show, if there is one. */
export async function passVisitorsThreads(session) {
  const visitor = tabStore.get("visitor");
  if (!visitor || isVisitor(session.token)) return null;
  let passed = null;
  for (const id of visitor.threads) {
    const path = `v1/threads/${encodeURIComponent(id)}/sign-in`;
    try {
      await session.request("POST", path, { body: { visitor_token: visitor.token } });
      passed = id;
    } catch (problem) {
      // A thread that is refused is given up. After any other failure, the next refresh tries again.
      if (problem.code !== "forbidden") return null;
    }
  }
  forgetVisitor();
  return passed;
}

/** The guests' form is in the conversation for a visitor, and on the sign-in screen for anyone else. */
export function drawOffer(asVisitor, shown) {
  if (!page.visitors) return;
  byId("identify").hidden = !(asVisitor && shown);
  const place = byId(asVisitor ? "identify-guest" : "sign-in-guest");
  if (byId("guest") && byId("guest").parentNode !== place) place.append(byId("guest"));
}
