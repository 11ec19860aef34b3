// The owner's page: how the service is going.

import { poll } from "./api.js";
import { byId, drawIfChanged, el, fill, showProblem, words } from "./dom.js";
import { nameCause, showFailure, staffSession } from "./staff.js";

const locale = document.documentElement.lang;
const showCount = (count) => count.toLocaleString(locale);
const showShare = (part, whole) => (whole ? (part / whole).toLocaleString(locale, { style: "percent" }) : "–");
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
    return el("div", el("dt", words.overview[name]), el("dd.figure", figure), el("dd.muted", more));
  });
}

function drawTally(rows) {
  const max = Math.max(...rows.map(([, count]) => count));
  return rows.map(([label, count]) => {
    const bar = Object.assign(el("progress"), { max, value: count, ariaHidden: "true" });
    return el("li", el("div.row", el("span", label), el("strong", showCount(count))), bar);
  });
}

function draw({ since, questions, hand_offs, tickets, stopped, ...counts }) {
  const named = (tally, name) => Object.entries(tally).map(([code, count]) => [name(code), count]);
  drawIfChanged(byId("figures"), counts, drawFigures);
  drawIfChanged(byId("questions"), questions.map(({ text, conversations }) => [text, conversations]), drawTally);
  drawIfChanged(byId("hand_offs"), named(hand_offs, nameCause), drawTally);
  drawIfChanged(byId("tickets"), named(tickets, (kind) => words.inbox.kinds[kind]), drawTally);
  drawIfChanged(byId("stopped"), named(stopped, nameCause), drawTally);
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
