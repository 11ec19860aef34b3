// The customer's page: what each control does.

import { Problem, poll } from "./api.js";
import { drawChat, drawHistory } from "./chat-view.js";
import { CustomerSession, tellShop, widget } from "./customer.js";
import { drawDemo, startDemo } from "./demo.js";
import { byId, composer, page, showProblem, words } from "./dom.js";
import { Threads, forgetUnsent } from "./threads.js";

const session = new CustomerSession({ onSignIn, onLogOut, onShown });
const scroller = byId("scroller");
const field = composer(byId("composer"), submit);

let threads = null;
let shownProblem = null;
let givenThread = null;
let draftOf = null;
let scrollerHeight = 0;

function onSignIn(given) {
  const renewed = threads?.customer === session.subject;
  if (!renewed) {
    threads?.close();
    threads = new Threads(session, draw);
    field.value = "";
    showHistory(false);
  }
  // A renewal names the thread again, and must not take the customer back to it.
  const wanted = renewed && given.get("thread") === givenThread ? null : given.get("thread");
  givenThread = given.get("thread");
  shownProblem = null;
  reading(threads.start(wanted));
}

function onLogOut() {
  threads?.close();
  threads = null;
  field.value = "";
  forgetUnsent();
  draw();
}

function onShown() {
  // A closed widget has no layout, so nothing could follow the replies that came meanwhile.
  requestAnimationFrame(showEnd);
  refresh();
}

function draw() {
  if (threads?.current && !widget.closed && !document.hidden && byId("history").hidden) threads.markRead();
  if (threads?.current && draftOf !== threads.current) {
    field.value = threads.draft;
    draftOf = threads.current;
  }
  const hadFocus = byId("signed-in").contains(document.activeElement);
  drawChat(threads, takeBack);
  drawHistory(threads, choose);
  drawProblem();
  if (page.demo) drawDemo(threads?.current);
  if (widget.present) tellShop({ kefu: "unread", unread: Boolean(threads?.unread.length) });
  // The button that was pressed may be gone. On a touch screen, focus would only raise the keyboard.
  if (hadFocus && !document.activeElement.offsetParent && matchMedia("(pointer: fine)").matches) field.focus();
}

function drawProblem() {
  const failed = threads?.current?.outbox.items.find((item) => item.state === "failed")?.problem ?? threads?.unreadable;
  const code = failed ?? threads?.notice?.code ?? null;
  // While there is no token, the session says why.
  if (!session.token || code === shownProblem) return;
  shownProblem = code;
  showProblem(code && new Problem(code), failed && retry);
}

/** Note whether the conversation could be read. */
async function reading(read) {
  const own = threads;
  const problem = await read.catch((error) => error);
  own.unreadable = problem && problem.code !== "unauthorized" ? (problem.code ?? "other") : null;
  own.changed();
}

async function refresh() {
  if (threads?.current && session.token && !document.hidden) await reading(threads.refresh());
}

function retry() {
  threads?.current?.outbox.retry();
  refresh();
}

/** Do something in the open thread, and show its end. */
function act(action) {
  if (!threads?.current) return;
  threads.offersSignIn = null;
  threads.tell(null);
  showHistory(false);
  action(threads.current);
  showEnd();
}

function showEnd() {
  scroller.scrollTop = scroller.scrollHeight;
}

function setDraft(text) {
  threads.draft = field.value = text;
  threads.changed();
}

function takeBack(text) {
  setDraft([text, field.value].filter(Boolean).join("\n"));
}

function submit(text) {
  act((thread) => {
    if (!thread.fits(text)) return threads.tell(new Problem("too_large"));
    thread.say(text);
    setDraft("");
  });
}

function attach(files) {
  if (byId("attach").hidden) return;
  act((thread) => {
    for (const file of files) {
      if (file.size > page.photos.bytes) threads.tell(new Problem("bad_photo"));
      else thread.attach(file);
    }
  });
}

function choose(id) {
  act(() => threads.open(id));
  refresh();
}

function showHistory(shown) {
  byId("history").hidden = !shown;
  scroller.hidden = shown;
  byId("earlier").setAttribute("aria-expanded", shown);
  draw();
}

function secondsToNextPoll() {
  const thread = threads?.current;
  if (thread?.conversation.hand_off || thread?.conversation.answering) return 2;
  if (threads?.unreadable || thread?.outbox.items.length || thread?.awaitsAnswer || threads?.hasJustChanged) return 5;
  // Staff write only where a ticket is open, so a page at rest can hardly miss anything.
  return threads?.list.length ? 20 : 60;
}

field.addEventListener("input", () => {
  if (!threads?.current) return;
  threads.draft = field.value;
  if (field.value) threads.current.outbox.waitForMore();
  threads.current.outbox.advance();
});
field.addEventListener("paste", ({ clipboardData }) => {
  // Text copied from a spreadsheet comes with a picture of itself.
  if (!clipboardData.types.includes("text/plain")) attach([...clipboardData.files]);
});
byId("attach").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  attach([...target.files]);
  target.value = "";
};
byId("person").onclick = () => act((thread) => thread.conversation.hand_off || thread.askForPerson(words.chat.person));
byId("offer-sign-in").onclick = () =>
  act(() => {
    threads.offersSignIn = byId("identify").hidden;
    threads.changed();
  });
byId("restart").onclick = () => choose();
byId("earlier").onclick = () => showHistory(byId("history").hidden);
// A notice or a phone's keyboard takes room from the conversation, and must not cover its end.
new ResizeObserver(() => {
  if (scroller.scrollHeight - scroller.scrollTop - scrollerHeight < 80 || !scrollerHeight) showEnd();
  scrollerHeight = scroller.clientHeight;
}).observe(scroller);
window.addEventListener("online", retry);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) tellShop("kefu:close");
});
session.start(page.demo && startDemo(session, (text) => act((thread) => thread.say(text, { tapped: true }))));
poll(refresh, secondsToNextPoll);
// A wait that grows long says so, even while no request comes back.
setInterval(() => threads?.current?.since && draw(), 1000);
