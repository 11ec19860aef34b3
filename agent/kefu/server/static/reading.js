// Past conversations. The filters and the open conversation are kept after the address's #, so they can be linked to.

import { drawMessages } from "./conversation.js";
import { button, byId, el, fill, showProblem, showTime, words } from "./dom.js";
import { linkTo, nameCause, nameCustomer, showFailure, staffSession } from "./staff.js";
import { drawTrace } from "./trace.js";

const IN_THE_FORM = ["q", "outcome", "days"];
// Filters that only a link from the overview sets, each with what names its value.
const NARROWING = { reason: nameCause, cause: nameCause, ticket: (kind) => words.inbox.kinds[kind], question: String };
const FILTERS = [...IN_THE_FORM, ...Object.keys(NARROWING)];
const TYPING_MS = 250;

const form = byId("filters");
const session = staffSession(onSignIn);
const address = () => new URLSearchParams(location.hash.slice(1));
const pathOf = (thread) => `v1/staff/threads/${encodeURIComponent(thread)}`;
const failing = (work) => work.catch((problem) => showFailure(session, problem));

let listed = null;
let opened = null;
let typing = null;

function onSignIn(given) {
  given.delete("token");
  if (given.size) history.replaceState(null, "", `#${given}`);
  listed = opened = null;
  show();
}

/** Change the address, and so the page. An empty value takes its name out. */
function go(changes, { replace = false } = {}) {
  const next = address();
  for (const [name, value] of Object.entries(changes)) value ? next.set(name, value) : next.delete(name);
  history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
  show();
}

function show() {
  const wanted = address();
  if (!session.token || wanted.has("token")) return;
  showProblem();
  const query = new URLSearchParams([...wanted].filter(([name]) => FILTERS.includes(name))).toString();
  if (query !== listed) {
    listed = query;
    drawFilters(wanted);
    failing(list(query));
  }
  const [thread, turn] = [wanted.get("thread"), wanted.get("turn")];
  markCurrent();
  if (thread === opened) return;
  opened = thread;
  byId("case").hidden = true;
  if (thread) failing(open(thread, turn));
}

function drawFilters(wanted) {
  for (const name of IN_THE_FORM) form.elements[name].value = wanted.get(name) ?? "";
  const chips = Object.entries(NARROWING).filter(([name]) => wanted.has(name)).map(([name, nameOf]) => {
    const chip = button("button", `${nameOf(wanted.get(name))} ✕`, () => go({ [name]: null }));
    return Object.assign(chip, { title: words.reading.widen });
  });
  byId("narrowed").replaceChildren(...chips);
}

/** The first page, or with `before` the next one. */
async function list(query, before = null) {
  byId("more").hidden = true;
  const found = await session.call("GET", `v1/staff/threads?${query}&limit=30&before=${before ?? ""}`);
  if (query !== listed) return;
  byId("threads")[before === null ? "replaceChildren" : "append"](...found.threads.map(drawEntry));
  byId("indexing").hidden = !found.indexing;
  Object.assign(byId("more"), { hidden: found.next === null, onclick: () => failing(list(query, found.next)) });
  markCurrent();
}

function markCurrent() {
  for (const entry of byId("threads").children) entry.ariaCurrent = entry.dataset.thread === address().get("thread");
}

function drawMarks(outcomes, rating) {
  return el(
    "span.marks",
    outcomes.map((outcome) => el("span.badge.warn", words.outcomes[outcome])),
    rating === "bad" && el("span.badge.warn", words.outcomes.rated_badly),
    rating === "good" && el("span.badge", words.outcomes.rated_well),
  );
}

function drawEntry({ id, customer_id, title, updated_at, turn, excerpt, outcomes, rating }) {
  const isMatch = address().has("q") || address().has("outcome");
  const entry = button("button.ticket", "", () => go({ thread: id, turn: isMatch && turn }));
  entry.dataset.thread = id;
  entry.append(
    el("span.row", el("strong.reason", title || words.chat.untitled), el("small.muted", showTime(updated_at))),
    el("span.reason.muted", nameCustomer(customer_id), isMatch && !excerpt.startsWith(title) && ` · ${excerpt}`),
    drawMarks(outcomes, rating),
  );
  return entry;
}

async function open(thread, turn) {
  const file = await session.call("GET", pathOf(thread)).catch((problem) => {
    throw problem.code === "not_found" ? Object.assign(problem, { code: "no_conversation" }) : problem;
  });
  if (thread !== opened) return;
  const drawTicket = ({ id, kind }) => linkTo("inbox", { ticket: id }, `${words.inbox.kinds[kind]} ${id}`);
  byId("case-title").textContent = nameCustomer(file.customer_id);
  byId("summary").replaceChildren(
    el("small.muted", thread),
    drawMarks([...new Set(Object.values(file.outcomes))], file.rating),
    ...file.tickets.map(drawTicket),
  );
  byId("saved").textContent = words.reading.save_more;
  byId("save").onclick = () => save(thread);
  for (const id of ["messages", "trace"]) byId(id).replaceChildren();
  drawConversation(file, turn);
  drawTrace(byId("trace"), file.turns.filter((each) => each.reply?.text));
  byId("case").hidden = false;
  byId("case-title").focus();
  byId("messages").querySelector(".found")?.scrollIntoView({ block: "nearest" });
}

function drawConversation({ id, messages, turns, outcomes }, found) {
  const authors = new Map(turns.map((turn) => [turn.id, turn.actor.replace("staff:", "")]));
  const nameOf = (message) => (message.role === "staff" ? authors.get(message.id) : words.roles[message.role]);
  const loadPhoto = (photo) => session.blob(`${pathOf(id)}/photos/${photo}`);
  drawMessages(byId("messages"), messages, ["assistant", "staff"], nameOf, loadPhoto);
  messages.forEach((message, index) => {
    const node = byId("messages").children[index];
    node.classList.toggle("found", message.id === found && message.role !== "assistant");
    if (message.role !== "assistant") return;
    if (Object.hasOwn(outcomes, message.id)) node.lastChild.append(drawMarks([outcomes[message.id]]));
    if (message === messages.at(-1)) return;
    node.lastChild.append(button("button.quiet.small", words.reading.save_to_here, () => save(id, message.id)));
  });
}

/** The file needs the token, which a link cannot carry, so it is fetched and saved from memory. */
async function save(thread, turn) {
  const name = `scenario-${thread.replace(/[^\w-]+/g, "").slice(-24)}.yaml`;
  try {
    const file = await session.blob(`${pathOf(thread)}/scenario${turn ? `?${new URLSearchParams({ turn })}` : ""}`);
    const link = Object.assign(el("a"), { href: URL.createObjectURL(file), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    byId("saved").textContent = fill(words.reading.saved, { name });
  } catch (problem) {
    if (problem.code === "invalid") byId("saved").textContent = words.reading.nothing_to_save;
    else showFailure(session, problem);
  }
}

function search() {
  clearTimeout(typing);
  go(Object.fromEntries(new FormData(form)), { replace: true });
}

form.oninput = (event) => {
  clearTimeout(typing);
  if (!event.isComposing) typing = setTimeout(search, event.target.name === "q" ? TYPING_MS : 0);
};
form.addEventListener("compositionend", search);
form.onsubmit = (event) => {
  event.preventDefault();
  listed = null;
  search();
};
byId("back").onclick = () => go({ thread: null, turn: null });
window.addEventListener("hashchange", show);
session.start("staff");
