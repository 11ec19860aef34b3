"""Any LangGraph checkpointer, keeping customers to their own threads and refusing a write that would hide a turn."""

import copy
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from kefu_graphs.persistence.holds import hold_of
from kefu_graphs.waiting.waiter import off_loop
from kefu_tools.contract.errors import SettingsError, ThreadBusyError
from kefu_tools.store.store import Store


def _on(config: RunnableConfig, thread: str) -> RunnableConfig:
    return {**config, "configurable": config["configurable"] | {"thread_id": thread}}


def _thread_of(config: RunnableConfig) -> str:
    return str(config["configurable"]["thread_id"])


def _found_on(found: CheckpointTuple, thread: str) -> CheckpointTuple:
    parent = found.parent_config and _on(found.parent_config, thread)
    return found._replace(config=_on(found.config, thread), parent_config=parent)


class CheckedSaver(BaseCheckpointSaver[Any]):
    """Only the sync methods of `saver` are used, off the loop, so that any saver serves both `ask` and `aask`."""

    def __init__(self, saver: BaseCheckpointSaver[Any], store: Store) -> None:
        if not isinstance(saver, BaseCheckpointSaver):
            raise SettingsError(f"checkpointer must be a LangGraph checkpointer, not {type(saver).__name__}.")
        if type(saver).get_tuple is BaseCheckpointSaver.get_tuple:
            raise SettingsError(f"The checkpointer {type(saver).__name__} has only async methods. kefu needs both.")
        super().__init__(serde=saver.serde)
        self.saver = saver
        self._store = store

    def with_allowlist(self, extra_allowlist: Collection[tuple[str, ...]]) -> Self:
        allowing = copy.copy(self)
        allowing.saver = self.saver.with_allowlist(extra_allowlist)
        allowing.serde = allowing.saver.serde
        return allowing

    def get_next_version(self, current: Any, channel: None) -> Any:
        return self.saver.get_next_version(current, channel)

    def _keyed(self, config: RunnableConfig, *, claim: bool = False) -> RunnableConfig:
        """Under the thread's id in the saver. A config that names no customer is the shop's own."""
        if (hold := hold_of(config)) and hold.key:
            return _on(config, hold.key)
        thread, customer, threads = _thread_of(config), config["configurable"].get("customer_id"), self._store.threads
        if customer is None:
            return _on(config, threads.key(thread))
        return _on(config, (threads.claim if claim else threads.key)(thread, str(customer)))

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        found = self.saver.get_tuple(self._keyed(config))
        return found and _found_on(found, _thread_of(config))

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        if config is None:
            return self.saver.list(None, **options)
        return (_found_on(found, _thread_of(config)) for found in self.saver.list(self._keyed(config), **options))

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        thread, hold, keyed = _thread_of(config), hold_of(config), self._keyed(config, claim=True)
        parent, database = config["configurable"].get("checkpoint_id"), self._store.database
        is_fork = metadata.get("source") in ("update", "fork") or bool(hold and parent and parent == hold.fork)
        # A thread's lock in PostgreSQL ends with its connection, so two workers may both think that they hold it.
        with nullcontext() if database.is_sqlite else database.write(f"checkpoints:{thread}"):
            if not is_fork:
                self._check_parent(keyed, checkpoint)
            stored = self.saver.put(keyed, checkpoint, metadata, new_versions)
        if hold:
            hold.saved = checkpoint["channel_values"].get("messages", [])
        else:
            self._store.threads.touch(thread)
        return _on(stored, thread)

    def _check_parent(self, config: RunnableConfig, checkpoint: Checkpoint) -> None:
        given = config["configurable"]
        place = {"thread_id": _thread_of(config), "checkpoint_ns": given.get("checkpoint_ns", "")}
        if newest_id := getattr(self.saver, "newest_id", None):  # kefu's own savers tell without reading it.
            newest = newest_id(*place.values())
        else:
            newest = latest["id"] if (latest := self.saver.get({"configurable": place})) else None
        if newest not in (given.get("checkpoint_id"), checkpoint["id"]):
            raise ThreadBusyError("Another message on the thread overtook this one. Send it again.")

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        self.saver.put_writes(self._keyed(config), writes, task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        self.saver.delete_thread(self._store.threads.key(str(thread_id)))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await off_loop(partial(self.get_tuple, config))

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for found in await off_loop(lambda: [*self.list(config, **options)]):
            yield found

    async def aput(self, *args: Any, **options: Any) -> RunnableConfig:
        return await off_loop(partial(self.put, *args, **options))

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await off_loop(partial(self.put_writes, config, writes, task_id, task_path))

    async def adelete_thread(self, thread_id: str) -> None:
        await off_loop(partial(self.delete_thread, thread_id))
