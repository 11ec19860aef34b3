// What the pages for staff share: a member of staff's session, and the words for codes.

import { Session } from "./api.js";
import { byId, el, fill, page, showProblem, words } from "./dom.js";

export function staffSession(onSignIn) {
  const session = new Session("staff", (given) => {
    byId("staff-name").textContent = fill(words.inbox.signed_in, { staff: session.subject });
    onSignIn(given);
  });
  byId("sign-out").onclick = () => {
    session.signOut();
    location.reload();
  };
  return session;
}

/** A customer's token is refused by every staff route, so it is no sign-in at all. */
export function showFailure(session, problem) {
  if (problem.code === "forbidden") session.signOut(problem);
  else showProblem(problem);
}

/** A shop's own tool may bring a cause that has no wording here. */
export const nameCause = (cause) => (Object.hasOwn(words.causes, cause) ? words.causes[cause] : cause.replaceAll("_", " "));

export function nameCustomer(id) {
  if (id.startsWith(page.visitorPrefix)) return fill(words.inbox.visitor, { id: id.slice(-4) });
  return id.startsWith(page.guestPrefix) ? fill(words.inbox.guest, { id: id.slice(page.guestPrefix.length) }) : id;
}

/** A link to another page for staff. What it is to show goes after the #, which reaches no server's log. */
export function linkTo(path, shown, ...children) {
  const language = document.documentElement.lang.split("-")[0];
  return Object.assign(el("a", ...children), { href: `${path}?lang=${language}#${new URLSearchParams(shown)}` });
}
