// The form in which the owner reads a group of misses, and says what should have answered them.

import { byId, el, fill, page, phraseOf, words } from "./dom.js";
import { linkTo } from "./staff.js";

const option = (value, label) => Object.assign(el("option", label), { value });

function drawWording({ text, misses, causes, thread, turn }) {
  const field = Object.assign(el("textarea"), { value: text, rows: 1, required: true, maxLength: 2000 });
  const tick = Object.assign(el("input"), { type: "checkbox", checked: true, ariaLabel: text });
  field.ariaLabel = words.teach.message;
  tick.onchange = () => (field.disabled = !tick.checked);
  const about = [misses.length > 1 && `× ${misses.length}`, ...causes.map((cause) => words.outcomes[cause])];
  const link = Object.assign(linkTo("conversations", { thread, turn }, words.teach.open), { target: "_blank" });
  const node = el("li", tick, field, el("small.muted", about.filter(Boolean).join(" · "), " · ", link));
  return { node, read: () => tick.checked && { text: field.value, misses } };
}

/** The kind of answer that is chosen, and its title or name. */
function chosen(form) {
  const [kind, ...name] = form.elements.answer.value.split(":");
  return [kind, name.join(":")];
}

/** Offer the articles and intents as they are now, and keep the choice. */
export function offerAnswers(form, { articles, intents }) {
  const { value } = form.elements.answer;
  const [ofArticles, ofIntents] = form.querySelectorAll("optgroup");
  ofArticles.replaceChildren(...articles.map((title) => option(`article:${title}`, title)));
  ofIntents.replaceChildren(...Object.entries(intents).map(([name, label]) => option(`intent:${name}`, label)));
  form.elements.answer.value = value;
}

/** `actions` has `teach(lesson)`, `dismiss(misses)` and `readArticle(title)`, which may each throw a problem. */
export function lessonForm(group, actions) {
  const form = byId("lesson-form").content.firstElementChild.cloneNode(true);
  const { answer, article, title, text, teach, dismiss } = form.elements;
  const [about, refusal] = [form.querySelector(".about"), form.querySelector(".refusal")];
  const wordings = group.messages.map(drawWording);
  form.querySelector(".wordings").append(...wordings.map(({ node }) => node));
  text.value = group.staff_reply ?? "";

  async function describeChoice() {
    const [kind, name] = chosen(form);
    article.hidden = article.disabled = kind !== "new";
    teach.textContent = kind === "new" ? words.teach.publish : words.teach.teach;
    const ofNew = group.staff_reply ? fill(words.teach.from_staff, { gap: page.replyMask }) : words.teach.as_written;
    about.textContent = { new: ofNew, intent: page.routes ? "" : words.teach.not_routed }[kind] ?? "";
    const found = kind === "article" && (await actions.readArticle(name).catch(() => null));
    if (found && chosen(form)[1] === name) about.textContent = found.text;
  }

  async function withTicked(act) {
    const messages = wordings.map(({ read }) => read()).filter(Boolean);
    refusal.textContent = messages.length ? "" : words.teach.none_ticked;
    if (!messages.length) return;
    teach.disabled = dismiss.disabled = true;
    await act(messages).catch((problem) => {
      const isRefused = ["invalid", "not_found"].includes(problem.code);
      refusal.textContent = isRefused ? fill(words.inbox.refused, { why: problem.detail }) : phraseOf(problem);
    });
    teach.disabled = dismiss.disabled = false;
  }

  function whyNotPublish() {
    const isTaken = [...answer.options].some(({ value }) => value.toLowerCase() === `article:${title.value.trim().toLowerCase()}`);
    if (isTaken) return words.teach.title_taken;
    return text.value.includes(page.replyMask) ? fill(words.teach.gap_left, { gap: page.replyMask }) : "";
  }

  answer.onchange = describeChoice;
  dismiss.onclick = () => withTicked((messages) => actions.dismiss(messages.flatMap(({ misses }) => misses)));
  form.onsubmit = (event) => {
    event.preventDefault();
    const [kind, name] = chosen(form);
    refusal.textContent = kind === "new" ? whyNotPublish() : "";
    if (refusal.textContent) return;
    const answerWith = kind === "new" ? { new_article: { title: title.value, text: text.value } } : { [kind]: name };
    withTicked((messages) => actions.teach({ messages, ...answerWith }));
  };
  if (group.staff_reply) answer.value = "new:";
  describeChoice();
  return form;
}
