// Drawing the customer's page from their threads. With none, it is drawn empty.

import { Problem } from "./api.js";
import { drawMessages } from "./conversation.js";
import * as dom from "./dom.js";

const { button, byId, drawIfChanged, el, fill, words } = dom;
const nameOf = (message) => (message.role === "customer" ? words.chat.you : words.roles[message.role]);

/** `takeBack` puts the words of a message that is not to be sent back in the field. */
export function drawChat(threads, takeBack) {
  const thread = threads?.current;
  const items = thread?.outbox.items ?? [];
  const working = items.some((item) => item.state === "sending");
  const handOff = thread?.conversation.hand_off ?? null;
  const last = thread?.conversation.messages.at(-1);
  const pending = items.some((item) => item.kind === "answer") ? null : thread?.pending;
  document.body.classList.toggle("busy", working || items.some((item) => thread.outbox.stateOf(item) === "queued"));
  document.body.classList.toggle("opening", !thread);
  dom.following(byId("scroller"), () => {
    drawLog(thread, takeBack);
    drawIfChanged(byId("progress"), working && handOff !== "taken" && thread.progress, drawProgress);
    drawIfChanged(byId("pending"), pending, () => pending && drawPending(thread));
    drawIfChanged(byId("choices"), !items.length && last?.choices && [thread.id, last.choices], (offered) => {
      return offered && last.choices.map((text) => button("button", text, () => thread.say(text, { tapped: true })));
    });
    drawIfChanged(byId("hand-off"), handOff, (state) => words.chat.hand_off[state]);
    byId("person").hidden = Boolean(handOff);
  });
}

function drawLog(thread, takeBack) {
  const log = byId("messages");
  // Message ids are unique only within a thread.
  drawIfChanged(log, thread?.id, () => []);
  if (!thread) return;
  const { unsent, conversation } = thread;
  const asMessage = (item) => ({ ...item, role: "customer", text: item.file ? words.chat.photo : item.text });
  const messages = [...conversation.messages, ...unsent.map(asMessage)];
  drawMessages(log, messages, ["customer"], nameOf, (id) => thread.session.blob(thread.path(`photos/${id}`)));
  [...log.children].forEach((node, index) => {
    const item = unsent[index - conversation.messages.length];
    const state = item ? thread.outbox.stateOf(item) : "";
    node.dataset.state = state;
    drawIfChanged(node.lastChild, state, () => item && drawState(thread, item, state, takeBack));
  });
}

function drawState(thread, item, state, takeBack) {
  const { outbox } = thread;
  const release = () => outbox.change(item, { saw: thread.pending.id });
  const withdraw = () => {
    outbox.remove(item);
    if (item.kind === "message") takeBack(item.text);
  };
  return [
    el("small", words.chat.states[state], state === "refused" && ` ${dom.phraseOf(new Problem(item.problem))}`),
    state === "held" && button("button.quiet", words.chat.send_now, release),
    state !== "sending" && button("button.quiet", words.chat.withdraw, withdraw),
  ];
}

function drawProgress(labels) {
  return labels && [...labels.map((label) => el("p.done", label)), el("p.working", words.chat.working)];
}

function drawPending(thread) {
  const answer = (selector, verb) => button(selector, words.chat[verb], () => thread.answer(verb, words.chat[verb]));
  const drawAction = ({ summary, amount, currency }) =>
    el("div.action", amount !== null && el("strong.amount", dom.showMoney(amount, currency)), el("p", summary));
  return el(
    "section.card.confirmation",
    el("h2.caption", words.chat.confirm_title),
    thread.pending.actions.map(drawAction),
    el("div.answers", answer("button.primary", "confirm"), answer("button", "decline")),
    el("small.muted", fill(words.chat.expires, { time: dom.showClock(thread.pending.expires_at) })),
  );
}

/** The list of conversations, and a mark on its button when another has news. */
export function drawHistory(threads, choose) {
  const [list, unread, current] = [threads?.list ?? [], threads?.unread ?? [], threads?.current?.id];
  const drawEntry = ({ id, title, updated_at }) => {
    const entry = button("button.thread", el("span.title", title || words.chat.untitled), () => choose(id));
    const news = unread.includes(id) && el("span.badge.warn", words.chat.new_reply);
    entry.append(el("span.row", el("small.muted", dom.showTime(updated_at)), news));
    entry.setAttribute("aria-current", id === current);
    return entry;
  };
  drawIfChanged(byId("threads"), [list, unread, current], () => list.map(drawEntry));
  byId("earlier").hidden = !list.some(({ id }) => id !== current) && byId("history").hidden;
  byId("earlier-news").hidden = !unread.some((id) => id !== current);
}
