// The owner's page: how the service is going.

import { poll } from "./api.js";
import { byId, drawIfChanged, el, fill, showProblem, words } from "./dom.js";
import { linkTo, nameCause, showFailure, staffSession } from "./staff.js";

const locale = document.documentElement.lang;
const showCount = (count) => count.toLocaleString(locale);
const showShare = (part, whole) => (whole ? (part / whole).toLocaleString(locale, { style: "percent" }) : "–");
const opening = (filter, ...children) => linkTo("conversations", { ...filter, days: byId("days").value }, ...children);
const FIGURE_FILTERS = { settled: { outcome: "settled" }, blocked: { outcome: "blocked" }, tokens: { outcome: "model" } };
const session = staffSession(refresh);

function drawFigures(counts) {
  const values = Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, showCount(count)]));
  const figures = {
    conversations: values.conversations,
    settled: showShare(counts.settled, counts.conversations),
    blocked: values.blocked_replies,
    tokens: showCount(counts.input_tokens + counts.output_tokens),
  };
  return Object.entries(figures).map(([name, figure]) => {
    const more = fill(words.overview[`${name}_more`], values);
    return el("div", el("dt", words.overview[name]), el("dd.figure", opening(FIGURE_FILTERS[name], figure)), el("dd.muted", more));
  });
}

function drawTally(rows) {
  const max = Math.max(...rows.map(([, count]) => count));
  return rows.map(([label, count, filter]) => {
    const bar = Object.assign(el("progress"), { max, value: count, ariaHidden: "true" });
    return el("li", el("div.row", opening(filter, label), el("strong", showCount(count))), bar);
  });
}

function draw({ since, questions, hand_offs, tickets, stopped, ...counts }) {
  const named = (tally, filter, name) => Object.entries(tally).map(([code, count]) => [name(code), count, { [filter]: code }]);
  const tallies = {
    questions: questions.map(({ text, conversations }) => [text, conversations, { question: text }]),
    hand_offs: named(hand_offs, "cause", nameCause),
    tickets: named(tickets, "ticket", (kind) => words.inbox.kinds[kind]),
    stopped: named(stopped, "reason", nameCause),
  };
  // The links name the period, so they are drawn again when it changes.
  drawIfChanged(byId("figures"), [since, counts], () => drawFigures(counts));
  for (const [id, rows] of Object.entries(tallies)) drawIfChanged(byId(id), [since, rows], () => drawTally(rows));
}

async function refresh() {
  const days = byId("days").value;
  try {
    const overview = await session.call("GET", `v1/staff/overview?days=${days}`);
    showProblem();
    if (days === byId("days").value) draw(overview);
  } catch (problem) {
    showFailure(session, problem);
  }
}

byId("days").onchange = refresh;
session.start("staff");
poll(
  async () => session.token && !document.hidden && refresh(),
  () => 60,
);
