"""A stock agent behind the calls that a scenario's customer makes."""

import re
from typing import get_args

import openai
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.tools import BaseTool

from kefu.comparison.conversation import wording
from kefu.comparison.stock.loops import LOOPS, Move, Task
from kefu.comparison.stock.meter import LimitReached, Meter
from kefu.comparison.stock.tools import plain_tools
from kefu.reply import Reply, Status, Step
from kefu_graphs.limits import Limits
from kefu_graphs.model_calls.recorder import CallRecorder
from kefu_graphs.outcomes import Reason, Usage
from kefu_tools.contract.errors import ConfirmationError, ModelError
from kefu_tools.contract.redact import describe_error
from kefu_tools.contract.results import Caller, Outcome
from kefu_tools.language import Language
from kefu_tools.store.store import Store

_ERROR = re.compile(rf'\{{"error":"({"|".join(get_args(Outcome))})"')


class StockAgent:
    """It is told the customer's language and id, and remembers the earlier messages and answers."""

    def __init__(
        self, name: str, model: BaseChatModel, tools: list[BaseTool], store: Store, limits: Limits, language: Language
    ) -> None:
        self._loop = LOOPS[name]
        self._model = model
        self._tools = tools
        self._store = store
        self._limits = limits
        self._language = language
        self._history: list[BaseMessage] = []

    def ask(self, text: str, *, thread: str, customer: str) -> Reply:
        caller = Caller(customer, thread, self._language, self._store.now())
        instructions = wording(self._language, "comparison.stock_prompt", shop=self._store.settings.name)
        tools, meter = plain_tools(self._tools, self._store, caller), Meter(self._limits)
        steps: list[Step] = []
        answer, detail = "", ""
        recorder = CallRecorder()
        recorder.current_step = lambda: len(steps)
        reason: Reason | None = None
        try:
            with recorder.recording():
                for move in self._loop(Task(self._model, tools, instructions, self._history, text, meter)):
                    if isinstance(move, Move):
                        steps.append(self._step(move))
                    else:
                        answer = str(move)
        except LimitReached as limit:
            reason, detail = limit.reason, "It gave no answer within the limit."
        except Exception as error:  # Whatever a stock agent raises is its result, and must not end the comparison.
            reason, detail = "model_error" if _is_outage(error) else "interrupted", describe_error(error)
        self._history += [HumanMessage(text), AIMessage(answer)]
        status: Status = (
            "stopped" if reason else "handed_off" if self._store.tickets.hand_off_of(thread) else "answered"
        )
        usage = Usage(**meter.counts, parse_failures=sum(step.tool is None for step in steps))
        return Reply(
            text=answer,
            status=status,
            language=self._language,
            reason=reason,
            detail=detail,
            steps=steps,
            usage=usage,
            model_calls=recorder.calls,
        )

    def confirm(self, confirmation_id: str, /, *, thread: str, customer: str) -> Reply:
        raise ConfirmationError(f"A stock agent has no confirmation {confirmation_id}.")

    decline = confirm

    def _step(self, move: Move) -> Step:
        error = _ERROR.match(move.observation)
        outcome = error[1] if error else "ok" if move.tool else "invalid"
        return Step.model_validate({**vars(move), "outcome": outcome, "at": self._store.now()})


def _is_outage(error: Exception) -> bool:
    """The model was not there to be judged, so the run is tried again on resuming."""
    return isinstance(
        error, ModelError | openai.APIConnectionError | openai.RateLimitError | openai.InternalServerError
    )
