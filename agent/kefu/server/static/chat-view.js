// Drawing the customer's page from their threads. With none, it is drawn empty.

import { Problem } from "./api.js";
import { drawMessages } from "./conversation.js";
import * as dom from "./dom.js";
import { drawRating } from "./rating.js";
import { drawOffer, isVisitor } from "./visitor.js";

const SLOW_MS = 15_000;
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
    drawLog(thread, pending, takeBack);
    drawIfChanged(byId("progress"), progressOf(thread), drawProgress);
    drawIfChanged(byId("pending"), pending, () => pending && drawPending(thread));
    drawIfChanged(byId("choices"), !items.length && last?.choices && [thread.id, last.choices], (offered) => {
      return offered && last.choices.map((text) => button("button", text, () => thread.say(text, { tapped: true })));
    });
    drawRating(thread);
    drawIfChanged(byId("hand-off"), handOff, (state) => words.chat.hand_off[state]);
    // It keeps its place, or a second tap would land on the button beside it.
    byId("person").setAttribute("aria-disabled", Boolean(handOff));
    const asVisitor = isVisitor(thread?.session.token);
    drawOffer(asVisitor, threads?.offersSignIn ?? (!items.length && last?.needs_sign_in));
    byId("attach").hidden = asVisitor || !dom.page.photos.taken;
  });
}

function drawLog(thread, pending, takeBack) {
  const log = byId("messages");
  // Message ids are unique only within a thread.
  drawIfChanged(log, thread?.id, () => []);
  if (!thread) return;
  const { unsent, conversation } = thread;
  const asMessage = (item) => ({ ...item, role: "customer", text: item.file ? words.chat.photo : item.text });
  const stored = conversation.messages.map((message) => besideItsCard(message, pending)).filter(Boolean);
  const messages = [...stored, ...unsent.map(asMessage)];
  drawMessages(log, messages, ["customer"], nameOf, (id) => thread.session.blob(thread.path(`photos/${id}`)));
  [...log.children].forEach((node, index) => {
    const item = unsent[index - stored.length];
    const state = item ? thread.outbox.stateOf(item) : "";
    node.dataset.state = state;
    drawIfChanged(node.lastChild, [state, item?.mayHaveArrived], () => item && drawState(thread, item, state, takeBack));
  });
}

/** A confirmation is shown once: as its card while it is open, and as words afterwards. */
function besideItsCard(message, pending) {
  if (!message.asks) return message;
  const cards = message.cards.filter((card) => card.type !== "order");
  if (message.asks !== pending?.id) return { ...message, cards };
  return (message.preface.length > 0 || cards.length > 0) && { ...message, cards, text: "", markup: message.preface };
}

function drawState(thread, item, state, takeBack) {
  const { outbox } = thread;
  const release = () => outbox.change(item, { saw: thread.pending.id });
  const withdraw = () => {
    outbox.remove(item);
    if (item.kind === "message") takeBack(item.text);
  };
  if (item.mayHaveArrived && ["failed", "queued"].includes(state)) {
    // It cannot be taken back, and only the server can say what came of an answer.
    const giveUp = item.kind === "message" && button("button.quiet", words.chat.give_up, withdraw);
    return [el("small", words.chat.states.unsure), giveUp];
  }
  return [
    el("small", words.chat.states[state], state === "refused" && ` ${dom.phraseOf(new Problem(item.problem))}`),
    state === "held" && button("button.quiet", words.chat.send_now, release),
    state !== "sending" && button("button.quiet", words.chat.withdraw, withdraw),
  ];
}

function progressOf(thread) {
  const since = thread?.waitingSince;
  if (!since) return null;
  const slowly = thread.conversation.hand_off ? words.chat.slow : `${words.chat.slow} ${words.chat.slow_more}`;
  return { done: thread.progress, working: Date.now() - since < SLOW_MS ? words.chat.working : slowly };
}

function drawProgress(progress) {
  return progress && [...progress.done.map((label) => el("p.done", label)), el("p.working", progress.working)];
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
