// The steps behind each reply, for staff and for the demo.

import { drawList, el, fill, words } from "./dom.js";

const thought = (text) => text && el("p.thought", el("strong", words.trace.thought), " ", text);

function indented(observation) {
  try {
    return JSON.stringify(JSON.parse(observation), null, 2);
  } catch {
    return observation;
  }
}

const LONGEST_OPEN_PART = 1500;

function drawRequestPart([label, text]) {
  const part = el("details", el("summary", label), el("pre", text));
  part.open = text.length <= LONGEST_OPEN_PART && label !== "grammar";
  return part;
}

function drawModelCall({ purpose, request, output }) {
  const parts = [...request, [words.trace.output, output]].map(drawRequestPart);
  return el("details.call", el("summary", words.trace[`call_${purpose}`]), parts);
}

export function drawStep(step, modelCalls = []) {
  const args = Object.entries(step.args).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return el(
    "div.step",
    thought(step.thought),
    step.plan.map((line) => el("p.thought", el("strong", words.trace.plan), " ", line)),
    el(
      "div.row",
      step.tool ? el("code", el("strong", step.tool), `(${args.join(", ")})`) : el("em", words.trace.sent_back),
      el(step.outcome === "ok" ? "span.badge" : "span.badge.warn", step.outcome),
      ["router", "plan"].includes(step.actor) && el("span.badge", step.actor),
    ),
    step.observation &&
      el(
        "details",
        el("summary", el("strong", words.trace.observation), " ", step.observation.slice(0, 200)),
        el("pre", indented(step.observation)),
      ),
    modelCalls.map(drawModelCall),
  );
}

function drawEnding({ status, reason, detail, usage, strategy, model }) {
  const cost = { calls: usage.model_calls, tokens: usage.input_tokens + usage.output_tokens };
  return [
    el(
      "div.ending",
      el(reason ? "span.badge.warn" : "span.badge", reason ? `${status}: ${reason}` : status),
      el("small.muted", [strategy, model, fill(words.trace.usage, cost)].filter(Boolean).join(" · ")),
    ),
    detail && el("p.muted", detail),
  ];
}

function drawReply(reply, modelCalls) {
  const steps = reply.steps.map((step, index) => drawStep(step, modelCalls.filter((call) => call.step === index)));
  const forTheReply = modelCalls.filter((call) => call.step >= steps.length);
  return [...steps, thought(reply.thought), ...forTheReply.map(drawModelCall), ...drawEnding(reply)];
}

/** Only the demo's turns come with their model calls. */
function drawTurn({ text, reply, model_calls = [] }) {
  return el("div.turn", text && el("p.asked", text), reply ? drawReply(reply, model_calls) : []);
}

/** A turn with no reply yet is drawn empty, and drawn again once it has one. */
export function drawTrace(node, turns) {
  drawList(node, turns, (turn) => `${turn.id} ${Boolean(turn.reply)}`, drawTurn);
}
