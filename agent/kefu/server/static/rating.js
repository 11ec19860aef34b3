// Asking the customer whether the conversation helped.

import { button, byId, drawIfChanged, el, words } from "./dom.js";

/** It is asked under a reply, unless a confirmation, a sign-in or a person is awaited. The answer can be changed. */
export function drawRating(thread) {
  const { messages = [], hand_off, rating = null } = thread?.conversation ?? {};
  const last = messages.at(-1);
  const isAnswer = Boolean(last) && last.role !== "customer";
  const isAsked = isAnswer && !hand_off && !thread.pending && !last.needs_sign_in && !thread.outbox.items.length;
  const drawAnswer = (value) => {
    const answer = button("button", words.rating[value], () => thread.rate(value));
    return Object.assign(answer, { ariaPressed: value === rating });
  };
  drawIfChanged(byId("rating"), isAsked && [thread.id, rating], () => {
    return isAsked && [el("small.muted", words.rating[rating ? "thanks" : "question"]), ...["good", "bad"].map(drawAnswer)];
  });
}
