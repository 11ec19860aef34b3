// The staff's page: keeping the queue and the open ticket fresh, and sending what staff do.

import { poll } from "./api.js";
import { byId, composer, fill, page, showProblem, words } from "./dom.js";
import { clearCase, drawCase, drawGrantKind } from "./inbox-case.js";
import { confirmed } from "./inbox-confirm.js";
import { Drafts } from "./inbox-drafts.js";
import { Notifier } from "./inbox-notify.js";
import { Queue } from "./inbox-queue.js";
import { showFailure, staffSession } from "./staff.js";

const TICKETS = "v1/staff/tickets";
const language = document.documentElement.lang.slice(0, 2);
const ticketIn = (hash) => new URLSearchParams(hash.slice(1)).get("ticket");
const pathOf = (ticket) => `${TICKETS}/${encodeURIComponent(ticket)}`;
const say = (text) => byId("problem").replaceChildren(text);

const session = staffSession((given) => {
  if (given.get("ticket")) history.replaceState(null, "", `#${new URLSearchParams({ ticket: given.get("ticket") })}`);
  open(ticketIn(location.hash));
});
const drafts = new Drafts(session);
const queue = new Queue(refresh, choose);
const notifier = new Notifier(choose);

let chosen = null;
let shown = null;
let busy = false;
// Counts reads, so that a slow one cannot overwrite a later one.
let reads = 0;

/** The address names the open ticket, so it can be linked to, and the browser's back button works. */
function choose(ticket) {
  if (ticket === chosen) return;
  history.pushState(null, "", ticket ? `#ticket=${ticket}` : location.pathname + location.search);
  open(ticket);
}

async function open(ticket) {
  [chosen, shown] = [ticket, null];
  byId("language").hash = location.hash;
  clearCase();
  drafts.show(chosen);
  showProblem();
  await refresh();
  byId(shown ? "case-title" : "queue-title").focus();
}

/** `anew` reads the ticket whatever its tag says, since the shop's record can change with no word to kefu. */
async function refresh({ anew = false } = {}) {
  const read = ++reads;
  try {
    const file = chosen && (await readCase(chosen, anew ? null : shown));
    const tickets = await session.call("GET", `${TICKETS}?${queue.query}`);
    if (read !== reads) return;
    byId("offline").textContent = "";
    queue.draw(tickets, chosen);
    notifier.hear(tickets.news);
    shown = file;
    if (file) drawCase(file.data, session.subject, (id) => session.blob(`${pathOf(file.data.id)}/photos/${id}`));
    else clearCase();
    if (chosen && !file) say(words.inbox.gone);
  } catch (problem) {
    if (!problem.code) throw problem;
    if (["forbidden", "unauthorized"].includes(problem.code)) showFailure(session, problem);
    else if (read === reads) byId("offline").textContent = words.inbox.offline;
  }
}

/** Reads the ticket, and marks it read if somebody is looking. Null if there is no such ticket. */
async function readCase(ticket, known) {
  const order = drafts.of(ticket).order;
  const query = new URLSearchParams({ lang: language, ...(order && { order }) });
  const file = await session.read(`${pathOf(ticket)}?${query}`, known).catch((problem) => {
    if (problem.code !== "not_found") throw problem;
  });
  const { unread, staff } = file?.data ?? {};
  if (unread && !document.hidden && (!staff || staff === session.subject)) {
    await session.request("POST", `${pathOf(ticket)}/read`, { body: { unread } });
  }
  return file ?? null;
}

/** `sent` are the parts of the draft that the action uses up. Text typed since then stays. */
async function act(verb, body, sent = []) {
  if (busy) return;
  const [ticket, draft] = [chosen, drafts.of(chosen)];
  document.body.classList.toggle("busy", (busy = true));
  showProblem();
  const problem = await session.call("POST", `${pathOf(ticket)}/${verb}`, body).then(() => null, (problem) => problem);
  if (!problem) {
    const unchanged = sent.filter((name) => drafts.of(ticket)[name] === draft[name]);
    drafts.change(ticket, { ...Object.fromEntries(unchanged.map((name) => [name, ""])), ...(body.text && { sending: "" }) });
    drafts.show(chosen);
  }
  await refresh({ anew: Boolean(problem) });
  if (problem?.code === "offline" && body.version) say(words.inbox.unsure);
  else if (problem) explain(problem, ticket);
  document.body.classList.toggle("busy", (busy = false));
  if (!document.activeElement.offsetParent) byId("case-title").focus();
}

function explain(problem, ticket) {
  const now = shown?.data.id === ticket ? shown.data : {};
  if (problem.code === "offline") say(words.inbox.not_sent);
  else if (problem.code === "too_large") say(fill(words.errors.too_large, { limit: page.messageChars }));
  else if (!["conflict", "invalid", "not_found"].includes(problem.code)) showFailure(session, problem);
  else if (ticket === chosen && !shown) say(words.inbox.gone);
  else if (now.status === "closed") say(words.inbox.too_late);
  else if (now.staff && now.staff !== session.subject) say(fill(words.inbox.colleagues, now));
  else say(fill(words.inbox.refused, { why: problem.detail }));
}

/** Shows what the decision would do, and takes it once confirmed. The server refuses it if anything changes meanwhile. */
async function decide(verb, title, fields = {}, sent = []) {
  if (busy || byId("confirming").open) return;
  const ticket = chosen;
  const body = { ...fields, note: byId("note").value, version: shown.data.version };
  document.body.classList.toggle("busy", (busy = true));
  showProblem();
  const path = `${pathOf(ticket)}/${verb}/preview?lang=${language}`;
  const preview = await session.call("POST", path, body).catch(async (problem) => {
    await refresh({ anew: true });
    explain(problem, ticket);
  });
  document.body.classList.toggle("busy", (busy = false));
  if (preview && ticket === chosen && (await confirmed(title, preview))) await act(verb, body, ["note", ...sent]);
}

composer(byId("composer"), (text) => act("reply", { text, message_id: drafts.messageId(chosen, text) }, ["reply"]));
for (const button of document.querySelectorAll("[data-decision]")) {
  const verb = button.dataset.decision.replace("_", "-");
  button.onclick = (event) => {
    if (event.detail > 1) return;
    if (verb === "hand-back") act(verb, { note: byId("note").value }, ["note"]);
    else decide(verb, button.textContent);
  };
}
byId("take").onclick = () => act("take", { taking_from: shown.data.staff });
byId("release").onclick = () => act("release", {});
byId("back").onclick = () => choose(null);
byId("goodwill").onchange = drawGrantKind;
byId("grant").onsubmit = (event) => {
  event.preventDefault();
  const counts = [...new FormData(event.target)].map(([line, count]) => [line, Number(count)]);
  const grant = {
    order_id: shown.data.order.id,
    quantities: Object.fromEntries(counts.filter(([, count]) => count > 0)),
    goodwill: byId("goodwill").checked,
    amount: byId("amount").value || null,
    reason: byId("grant-reason").value,
  };
  decide("grant", words.inbox.granting, grant, ["amount", "grant-reason", "order"]);
};
byId("case").addEventListener("input", ({ target }) => {
  if ("draft" in target.dataset) drafts.change(chosen, { [target.id]: target.value });
  if (target.id === "order") {
    byId("granting").hidden = true;
    refresh();
  }
});
window.addEventListener("hashchange", () => {
  if (session.token && !location.hash.includes("token=") && ticketIn(location.hash) !== chosen) open(ticketIn(location.hash));
});

session.start("staff");
// In a background tab too, whose title shows how many tickets have unread messages.
poll(
  async () => session.token && !busy && refresh(),
  () => 2,
);
