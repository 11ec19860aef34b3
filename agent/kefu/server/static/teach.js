// The page of misses and lessons. It is read again only after a change, so nothing moves under the owner's hands.

import { button, byId, drawList, el, fill, showProblem, showTime, words } from "./dom.js";
import { showFailure, staffSession } from "./staff.js";
import { lessonForm, offerAnswers } from "./teach-form.js";

const MESSAGES_SHOWN = 50;
const language = document.documentElement.lang.split("-")[0];
const session = staffSession(() => failing(refresh()));
const failing = (work) => work.catch((problem) => showFailure(session, problem));
const read = (path) => session.call("GET", `v1/staff/${path}`);

let answers = { articles: [], intents: {} };

const nameAnswer = ([kind, name]) => (kind === "intent" && answers.intents[name]) || name;

async function refresh() {
  const [misses, taught, offered] = await Promise.all(["misses", "lessons", `answers?lang=${language}`].map(read));
  answers = offered;
  showProblem();
  // A group that has not changed keeps its form, with whatever has been typed there.
  drawList(byId("groups"), misses.groups, JSON.stringify, drawGroup);
  for (const form of byId("groups").querySelectorAll("form")) offerAnswers(form, answers);
  drawList(byId("lessons"), taught.lessons, JSON.stringify, drawLesson);
  byId("groups").dataset.empty = words.teach.no_misses;
  byId("more").hidden = !misses.more;
}

/** Show the page as it now is, and say what was done, with a button that takes it back if there is a way. */
async function announce(phrase, takeBack) {
  await failing(refresh());
  const undoing = takeBack && button("button.quiet", words.teach.undo, () => failing(takeBack()));
  byId("done").replaceChildren(el("span", phrase), ...[undoing].filter(Boolean));
  byId("done").focus();
}

async function teach(lesson) {
  const taught = await session.call("POST", "v1/staff/lessons", lesson);
  await announce(fill(words.teach.taught, { answer: nameAnswer(taught.answer) }), () => undo(taught));
}

async function undo({ id, answer }) {
  await session.request("DELETE", `v1/staff/lessons/${id}`).catch((problem) => {
    if (problem.code !== "not_found") throw problem; // A colleague has undone it already.
  });
  await announce(fill(words.teach.undone, { answer: nameAnswer(answer) }));
}

async function dismiss(misses, undo = false) {
  await session.call("POST", "v1/staff/misses/dismiss", { misses, undo });
  await (undo ? announce(words.teach.brought_back) : announce(words.teach.dismissed, () => dismiss(misses, true)));
}

const readArticle = (title) => read(`articles?${new URLSearchParams({ title })}`);

function drawGroup(group) {
  const causes = new Set(group.messages.flatMap((message) => message.causes));
  const about = [...[...causes].map((cause) => words.outcomes[cause]), group.staff_reply && words.teach.staff_replied];
  const summary = el(
    "summary",
    el("div", el("strong", group.messages[0].text), el("small.muted", about.filter(Boolean).join(" · "))),
    el("span.badge", fill(words.teach[group.conversations > 1 ? "conversations" : "conversation"], group)),
  );
  const node = el("details.group", summary);
  // A form holds every article's title, so it is made only once it is wanted.
  summary.onclick = () => {
    if (node.children.length === 1) offerAnswers(node.appendChild(lessonForm(group, { teach, dismiss, readArticle })), answers);
  };
  return node;
}

function drawLesson(lesson) {
  const { answer, messages, has_own_article, staff, at } = lesson;
  const about = [has_own_article ? words.teach.own_article : words.teach.kinds[answer[0]], staff, showTime(at)];
  return el(
    "details.lesson",
    el(
      "summary",
      el("div", el("strong", nameAnswer(answer)), el("small.muted", about.join(" · "))),
      el("span.badge", fill(words.teach.count, { count: messages.length })),
    ),
    el(
      "div",
      el("ul.taught", messages.slice(0, MESSAGES_SHOWN).map((text) => el("li", text)), messages[MESSAGES_SHOWN] && el("li", "…")),
      el("div.buttons", button("button.danger", words.teach[has_own_article ? "undo_article" : "undo_lesson"], () => failing(undo(lesson)))),
    ),
  );
}

session.start("staff");
