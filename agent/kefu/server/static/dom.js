// Building and wording the page. Strings only ever become text nodes: nothing here parses HTML.

export const page = JSON.parse(document.getElementById("page").textContent);
export const words = page.words;
export const byId = (id) => document.getElementById(id);

/** `el("p.muted", "text", child)`. Children that are empty or false are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function button(selector, label, onclick) {
  return Object.assign(el(selector, label), { type: "button", onclick });
}

/** A link, or plain text unless the address is http(s). */
export function link(url, label) {
  if (!/^https?:\/\//i.test(url ?? "")) return el("span", label);
  return Object.assign(el("a", label), { href: url, target: "_blank", rel: "noopener noreferrer" });
}

export const fill = (phrase, values) => phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);

const locale = document.documentElement.lang;
const DAY = { month: "short", day: "numeric" };
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone: page.timeZone };

export const showClock = (moment) => new Date(moment).toLocaleTimeString(locale, CLOCK);
export const showDate = (day) => new Date(day).toLocaleDateString(locale, { ...DAY, timeZone: "UTC" });

/** In the shop's time zone. A time with no offset is already in it, so the browser's zone must not shift it. */
export function showTime(moment) {
  const local = !/(Z|[+-]\d\d:?\d\d)$/.test(moment);
  const date = new Date(local ? `${moment.replace(" ", "T")}Z` : moment);
  return date.toLocaleString(locale, { ...DAY, ...CLOCK, timeZone: local ? "UTC" : page.timeZone });
}

/** `amount` stays the decimal string that the server sent. */
export function showMoney(amount, currency) {
  if (!/^[A-Z]{3}$/.test(currency ?? "")) return `${amount}`;
  const currencyDisplay = currency === "CNY" ? "narrowSymbol" : "symbol";
  return new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay }).format(amount);
}

const drawnFrom = new WeakMap();

/** Redraw only when `data` has changed, so that polling disturbs no focus, selection or screen reader. */
export function drawIfChanged(node, data, draw) {
  const snapshot = JSON.stringify(data ?? null);
  if (drawnFrom.get(node) === snapshot) return;
  drawnFrom.set(node, snapshot);
  node.replaceChildren(...[draw(data)].flat().filter(Boolean));
}

/** Keep one child for each item, in order. Those already there are left untouched. */
export function drawList(node, items, keyOf, draw) {
  const wanted = new Set(items.map(keyOf));
  for (const child of [...node.children]) if (!wanted.has(child.dataset.key)) child.remove();
  const present = new Map([...node.children].map((child) => [child.dataset.key, child]));
  items.forEach((item, index) => {
    const child = present.get(keyOf(item)) ?? draw(item);
    child.dataset.key = keyOf(item);
    if (node.children[index] !== child) node.insertBefore(child, node.children[index] ?? null);
  });
}

/** Make a change, and follow it down unless the reader has scrolled up. */
export function following(scroller, change) {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  change();
  if (atEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** Enter sends and Shift+Enter breaks the line. Returns the text field. */
export function composer(form, send) {
  const field = form.querySelector("textarea");
  field.addEventListener("keydown", (event) => {
    // Safari ends the composition before the Enter that ends it, and marks that key only by code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (field.value.trim()) send(field.value.trim());
  });
  return field;
}

export function phraseOf(problem) {
  const megabytes = Number((page.photos.bytes / 1e6).toPrecision(3));
  return fill(words.errors[problem.code] ?? words.errors.other, { limit: page.messageChars, megabytes });
}

/** Say what went wrong, or with no argument clear it. */
export function showProblem(problem, retry) {
  const phrase = problem && phraseOf(problem);
  byId("problem").replaceChildren(...[phrase, retry && button("button", words.common.retry, retry)].filter(Boolean));
}
