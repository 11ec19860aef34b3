"""Load an embedded model before its first call. The download and the loading do not count against the turn's time."""

import logging
import threading
from collections.abc import Callable, Sequence

from langchain_core.messages import AIMessage

from kefu_graphs.nodes.hooks import Hook, StepHandler, StepRequest, StopTurn
from kefu_graphs.runtime.workers import start_thread, user_code_in_thread
from kefu_tools.contract.errors import KefuError


class ModelLoader(Hook):
    """Runs the steps that make a model ready, once.

    Args:
        steps: Each is quick if it has been done before, and raises `KefuError` if it fails.
        ahead_of_time: More steps that only `warm_up` runs, because the first call would do that work itself.
    """

    def __init__(
        self, steps: Sequence[Callable[[], object]], ahead_of_time: Sequence[Callable[[], object]] = ()
    ) -> None:
        self._steps = steps
        self._ahead_of_time = ahead_of_time
        self._loading = threading.Lock()
        self._has_started = False
        self._is_loaded = False

    def is_ready(self) -> bool:
        """Whether a call would begin at once. If not, the loading starts in the background."""
        if not self._has_started:
            self.warm_up(wait=False)
        return self._is_loaded

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        if not self._is_loaded:
            try:
                with request.context.call.deadline.paused():
                    await user_code_in_thread(self._run, self._steps)
            except KefuError as error:
                raise StopTurn("model_error", str(error)) from None
        return await handler(request)

    def warm_up(self, wait: bool) -> None:
        self._has_started = True
        if wait:
            self._run([*self._steps, *self._ahead_of_time])
        else:
            start_thread(self._warm_up_or_log)

    def _run(self, steps: Sequence[Callable[[], object]]) -> None:
        with self._loading:
            for step in steps:
                step()
            self._is_loaded = True

    def _warm_up_or_log(self) -> None:
        try:
            self.warm_up(wait=True)
        except KefuError as error:
            logging.getLogger("kefu.models").warning("%s", error)
