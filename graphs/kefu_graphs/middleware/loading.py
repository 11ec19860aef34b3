"""Load an embedded model before its first call. The download and the loading do not count against the turn's time."""

import logging
import threading
from collections.abc import Callable, Sequence

from langchain_core.messages import AIMessage

from kefu_graphs.nodes.hooks import Hook, StepRequest, StopTurn
from kefu_graphs.runtime.workers import start_thread, user_code_in_thread
from kefu_tools.contract.errors import KefuError


class ModelLoader(Hook):
    """Makes the embedded models ready, once.

    Args:
        loads: Each downloads and loads one model, and raises `KefuError` if it cannot.
        are_downloaded: Whether the models are on this machine.
        read_prefix: Has the model read the fixed part of its prompt, which its first call would otherwise do.
    """

    def __init__(
        self,
        loads: Sequence[Callable[[], object]],
        are_downloaded: Callable[[], bool],
        read_prefix: Callable[[], object] | None,
    ) -> None:
        self._loads = loads
        self._are_downloaded = are_downloaded
        self._read_prefix = read_prefix
        self._loading = threading.Lock()
        self._is_warming_up = False
        self._is_loaded = False

    def is_ready(self) -> bool:
        """Whether a turn would wait for neither a download nor a warm-up. A missing model's download starts now."""
        if not (self._is_loaded or self._is_warming_up or self._are_downloaded()):
            self.warm_up(wait=False)
        return not self._is_warming_up

    async def before_step(self, request: StepRequest) -> StepRequest | AIMessage:
        if self._is_warming_up or not self._is_loaded:
            try:
                with request.context.call.deadline.paused():
                    await user_code_in_thread(self._load, with_prefix=False)
            except KefuError as error:
                raise StopTurn("model_error", str(error)) from None
        return request

    def warm_up(self, wait: bool) -> None:
        self._is_warming_up = True
        if wait:
            self._load(with_prefix=True)
        else:
            start_thread(self._warm_up_or_log)

    def _load(self, *, with_prefix: bool) -> None:
        with self._loading:
            for load in self._loads:
                load()
            if with_prefix and self._read_prefix:
                self._read_prefix()
            self._is_loaded, self._is_warming_up = True, False

    def _warm_up_or_log(self) -> None:
        """After a failure the model is never ready, so under `auto` the router goes on answering."""
        try:
            self._load(with_prefix=True)
        except KefuError as error:
            logging.getLogger("kefu.models").warning("%s", error)
