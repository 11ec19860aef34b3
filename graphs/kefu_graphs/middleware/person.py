"""Under every strategy, a plain request for a person goes to staff with no model call."""

import re
from dataclasses import dataclass

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import tool_call

from kefu_graphs.dialogue.classifier import IntentClassifier
from kefu_graphs.nodes.hooks import Hook, StepRequest
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import calls_of, new_message_id, with_note

_LONGEST_REQUEST, _SURE = 80, 0.7
# Only a message with one of these is classified, so that an agent on a hosted model seldom loads the classifier.
_NAMES_A_PERSON = re.compile(
    r"human|person|people|agent|staff|manager|supervisor|some(?:one|body)|operator|\brep|advis[eo]r|customer s"
    r"|人工|真人|活人|客服|经理|主管|负责人|领导|找个?人|来个人",
    re.IGNORECASE,
)


def asks_for_a_person(classifier: IntentClassifier, text: str) -> bool:
    """Whether a short message asks for a person and nothing else. With any other, the model decides."""
    if len(text) > _LONGEST_REQUEST or not _NAMES_A_PERSON.search(text):
        return False
    return classifier.probabilities([text])[0]["person"] >= _SURE


@dataclass
class PersonRequests(Hook):
    classifier: IntentClassifier

    async def before_step(self, request: StepRequest) -> StepRequest | AIMessage:
        context = request.context
        text = context.request_text
        is_first_step = not calls_of(context.turn) and not request.prompt.corrections
        if is_first_step and _NAMES_A_PERSON.search(text) and await in_thread(asks_for_a_person, self.classifier, text):
            call = tool_call(name="hand_off", args={"reason": text}, id=f"call_{new_message_id()}")
            step = AIMessage("", id=new_message_id(), tool_calls=[call])
            return with_note(step, context.stamp(f"customer:{context.call.customer}"))
        return request
