// Showing what a decision will pay and tell the customer, before it is taken.

import { byId, el, words } from "./dom.js";

const section = (title, parts) => (parts.length ? [el("h3.caption", title), ...parts] : []);

function drawPreview({ payments, earlier, told }) {
  return [
    ...section(words.inbox.pays, payments.map((payment) => el("p", el("strong", payment.text)))),
    payments.length === 0 && el("p.muted", words.inbox.pays_nothing),
    ...section(words.inbox.earlier, earlier.map((line) => el("p.cause", line))),
    ...section(words.inbox.tells, [told ? el("p.why", told) : el("p.muted", words.inbox.tells_nothing)]),
  ].filter(Boolean);
}

/** Resolves to whether staff confirmed it. */
export function confirmed(title, preview) {
  const dialog = byId("confirming");
  byId("confirming-title").textContent = title;
  byId("preview").replaceChildren(...drawPreview(preview));
  // The second click of a double click may land on a button that the first has only just put there.
  byId("confirm").onclick = (event) => event.detail < 2 && dialog.close("yes");
  byId("go-back").onclick = (event) => event.detail < 2 && dialog.close("");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
