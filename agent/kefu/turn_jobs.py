"""Turn a call of `Agent` into a job, which its sync and async methods then run in their own ways."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from langchain_core.runnables import RunnableConfig

from kefu.addressing import Addressing, Who
from kefu.conversations import Conversations
from kefu.reply import Reply, Step
from kefu.running import TurnJob
from kefu.turn_runner import TurnRunner
from kefu_graphs.outcomes import Answer
from kefu_graphs.threads.guarded import GuardedGraph
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.contract.inputs import check_id
from kefu_tools.shop.visitors import is_visitor


@dataclass(frozen=True)
class TurnJobs:
    """Each method checks its arguments at once, so a bad call is refused before any work starts."""

    graph: GuardedGraph
    conversations: Conversations
    addressing: Addressing

    def message(
        self,
        text: str,
        message_id: str | None,
        product: str | None,
        who: Who,
        on_step: Callable[[Step], object] | None = None,
    ) -> TurnJob[Reply]:
        runner = self._runner(self.addressing.config(**who))
        runner.on_step = on_step
        return TurnJob(partial(runner.ask, runner.new_message(text, message_id, product)), runner.lock)

    def answer(self, answer: Answer, who: Who) -> TurnJob[Reply]:
        """A yes or no to a confirmation. With no thread named, the confirmation's own is meant."""
        thread, customer = self.addressing.checked_ids(**who)
        confirmation = self.graph.gate.store.confirmations.get(answer.id, customer)
        if who.get("thread") is not None and confirmation.thread != thread:
            raise ConfirmationError(f"There is no confirmation {answer.id} on thread {thread}.")
        runner = self._runner(self.addressing.config(confirmation.thread, customer, who.get("config")))
        return TurnJob(partial(runner.answer, answer), runner.lock)

    def sign_in(self, visitor: str, customer: str, thread: str | None, answer: bool) -> TurnJob[Reply | None]:
        visitor, customer = check_id("visitor", visitor), check_id("customer", customer)
        if not is_visitor(visitor) or is_visitor(customer):
            raise MessageError("A thread passes only from a visitor, and only to a customer or a guest.")
        thread = self.addressing.config(thread, visitor)["configurable"]["thread_id"]
        runner = self._runner(self.addressing.config(thread, customer))
        return TurnJob(partial(runner.sign_in, visitor, answer=answer), runner.lock)

    def resume(self, who: Who) -> TurnJob[Reply | None]:
        runner = self._runner(self.addressing.config(**who))
        return TurnJob(runner.resume, runner.lock)

    def _runner(self, config: RunnableConfig) -> TurnRunner:
        return TurnRunner(self.graph, self.conversations, config)
