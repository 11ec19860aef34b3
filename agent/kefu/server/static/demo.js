// The panel beside the chat under `kefu serve --demo`: whom to chat as, questions to try, and the trace.

import { byId, el, following, page } from "./dom.js";
import { tabStore } from "./storage.js";
import { drawStep, drawTrace } from "./trace.js";

/** Returns the customer to sign in as. */
export function startDemo(session, say) {
  const [picker, toggle] = [byId("customer"), byId("toggle-demo")];
  const showDemo = (shown) => toggle.setAttribute("aria-expanded", document.body.classList.toggle("show-demo", shown));
  toggle.onclick = () => showDemo(toggle.getAttribute("aria-expanded") === "false");
  picker.value = tabStore.get("demo") ?? page.demo[0];
  picker.onchange = () => {
    tabStore.set("demo", picker.value);
    session.signInToDemo(picker.value);
  };
  for (const example of document.querySelectorAll("[data-try]")) {
    example.onclick = () => {
      showDemo(false);
      say(example.dataset.try);
    };
  }
  return picker.value;
}

export function drawDemo(thread) {
  const trace = byId("trace");
  const running = thread?.outbox.items.find((item) => item.kind === "message" && item.state === "sending");
  following(trace, () => {
    drawTrace(trace, thread?.turns.filter((turn) => turn.reply) ?? []);
    if (running) trace.append(el("div.turn", el("p.asked", running.text), thread.steps.map((step) => drawStep(step))));
  });
}
