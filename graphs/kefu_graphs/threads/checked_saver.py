"""Wrap any LangGraph checkpointer, so that customers reach only their own threads and no turn can hide another."""

import copy
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.types import ERROR, INTERRUPT

from kefu_graphs.call import NodeOutput, call_in, with_configurable
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Messages, note, split_turns
from kefu_tools.contract.errors import SettingsError, ThreadAccessError, ThreadBusyError
from kefu_tools.contract.redact import log_failure
from kefu_tools.store.store import Store
from kefu_tools.store.visitors import former_visitor

Writes = Sequence[tuple[str, Any]]


class CheckedSaver(BaseCheckpointSaver[Any]):
    """The graph's checkpointer. It uses only the sync methods of `saver`, in a thread, so that any saver will do.

    Args:
        on_turn_stored: Called with the thread and the turn, once a checkpoint holds that turn's reply.
    """

    def __init__(
        self, saver: BaseCheckpointSaver[Any], store: Store, on_turn_stored: Callable[[str, Messages], None]
    ) -> None:
        if not isinstance(saver, BaseCheckpointSaver):
            raise SettingsError(f"checkpointer must be a LangGraph checkpointer, not {type(saver).__name__}.")
        if type(saver).get_tuple is BaseCheckpointSaver.get_tuple:
            raise SettingsError(f"The checkpointer {type(saver).__name__} has only async methods. kefu needs both.")
        super().__init__(serde=saver.serde)
        self.saver = saver
        self.is_kefus_own = hasattr(saver, "put_if_newest")
        self._store = store
        self._on_turn_stored = on_turn_stored

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        owner, keyed = self._resolve(config)
        found = self.saver.get_tuple(keyed) if owner else None
        return found and self._checked(found, _thread_of(config), owner)

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        if config is None:
            return self.saver.list(None, **options)
        owner, keyed = self._resolve(config)
        found = self.saver.list(keyed, **options) if owner else ()
        return (self._checked(each, _thread_of(config), owner) for each in found)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        thread, given, call = _thread_of(config), config["configurable"], call_in(config)
        if call is None and given.get("customer_id") is not None:  # `update_state` may begin a thread.
            self._store.threads.claim(thread, str(given["customer_id"]))
        owner, keyed = self._resolve(config)
        if owner is None:
            raise ThreadAccessError(f"Thread {thread} has no owner. Give a customer_id to begin it.")
        keyed = with_configurable(keyed, customer_id=owner)  # LangGraph copies it into the checkpoint's metadata.

        parent = given.get("checkpoint_id")
        is_fork = metadata.get("source") in ("update", "fork") or bool(call and parent and parent == call.forked_from)
        outputs = call.unsaved.pop(parent, []) if call else []
        put_if_newest = getattr(self.saver, "put_if_newest", self._put_if_newest)
        if not put_if_newest(keyed, checkpoint, metadata, new_versions, outputs, is_fork=is_fork):
            raise ThreadBusyError("Another message on the thread overtook this one. Send it again.")

        if call is None:
            self._store.threads.touch(thread)
        elif "messages" in new_versions:
            self._report_finished_turn(thread, checkpoint["channel_values"]["messages"])
        namespace = given.get("checkpoint_ns", "")
        return {"configurable": {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint["id"]}}

    def put_writes(self, config: RunnableConfig, writes: Writes, task_id: str, task_path: str = "") -> None:
        if not _defer(config, NodeOutput(writes, task_id, task_path)):
            self.saver.put_writes(self._resolve(config)[1], writes, task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        self.saver.delete_thread(self._store.threads.key(str(thread_id)))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await in_thread(self.get_tuple, config)

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for found in await in_thread(lambda: [*self.list(config, **options)]):
            yield found

    async def aput(self, *args: Any, **options: Any) -> RunnableConfig:
        return await in_thread(self.put, *args, **options)

    async def aput_writes(self, config: RunnableConfig, writes: Writes, task_id: str, task_path: str = "") -> None:
        if not _defer(config, NodeOutput(writes, task_id, task_path)):
            await in_thread(self.put_writes, config, writes, task_id, task_path)

    async def adelete_thread(self, thread_id: str) -> None:
        await in_thread(self.delete_thread, thread_id)

    def get_next_version(self, current: Any, channel: None) -> Any:
        return self.saver.get_next_version(current, channel)

    def with_allowlist(self, extra_allowlist: Collection[tuple[str, ...]]) -> Self:
        allowing = copy.copy(self)
        allowing.saver = self.saver.with_allowlist(extra_allowlist)
        allowing.serde = allowing.saver.serde
        return allowing

    def _resolve(self, config: RunnableConfig) -> tuple[str | None, RunnableConfig]:
        """The thread's owner, and the config under the thread's id in the saver.

        Raises `ThreadAccessError` for another customer. A config that names no customer is the shop's own.
        """
        if call := call_in(config):  # The gate has checked it.
            return call.customer, with_configurable(config, thread_id=call.saver_key)
        thread, customer = _thread_of(config), config["configurable"].get("customer_id")
        owner, key = self._store.threads.owner_and_key(thread)
        if owner and customer is not None and str(customer) != owner:
            raise ThreadAccessError(f"Thread {thread} belongs to another customer.")
        return owner, with_configurable(config, thread_id=key)

    def _checked(self, found: CheckpointTuple, thread: str, owner: str | None) -> CheckpointTuple:
        """The checkpoint under the thread's own id. A user's saver may still hold one of an earlier owner of the id."""
        author = found.metadata.get("customer_id", owner)
        if author != owner and (author is None or author != former_visitor(self._store.database, thread)):
            raise ThreadAccessError(f"Thread {thread} belongs to another customer.")
        parent = found.parent_config and with_configurable(found.parent_config, thread_id=thread)
        return found._replace(config=with_configurable(found.config, thread_id=thread), parent_config=parent)

    def _put_if_newest(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
        outputs: Sequence[NodeOutput],
        *,
        is_fork: bool,
    ) -> bool:
        """For a user's saver. kefu's own savers have a cheaper method of this name."""
        given, database = config["configurable"], self._store.database
        place = {"thread_id": given["thread_id"], "checkpoint_ns": given.get("checkpoint_ns", "")}
        # On PostgreSQL a dropped connection releases the thread's lock, so two workers may get here at once.
        with nullcontext() if database.is_sqlite else database.write(f"checkpoints:{given['thread_id']}"):
            newest = self.saver.get({"configurable": place})
            if newest and not is_fork and newest["id"] not in (given.get("checkpoint_id"), checkpoint["id"]):
                return False
            for output in outputs:
                self.saver.put_writes(config, *output)
            self.saver.put(config, checkpoint, metadata, new_versions)
        return True

    def _report_finished_turn(self, thread: str, messages: Messages) -> None:
        try:
            if messages and note(messages[-1]).status:
                self._on_turn_stored(thread, split_turns(messages)[-1])
        except Exception as error:  # The turn is stored, so the caller still gets its reply.
            log_failure("Counting a turn", error)


def _thread_of(config: RunnableConfig) -> str:
    return str(config["configurable"]["thread_id"])


def _defer(config: RunnableConfig, output: NodeOutput) -> bool:
    """Keep a node's output for the checkpoint that follows it directly, which saves a commit. False if it cannot wait.

    LangGraph stores it at once in case another node of the same step fails, but here a step has one node.
    A resume, an interrupt and an error are followed by no checkpoint.
    """
    call = call_in(config)
    if call is None or not output.task_path or any(channel in (INTERRUPT, ERROR) for channel, _ in output.writes):
        return False
    call.unsaved.setdefault(config["configurable"]["checkpoint_id"], []).append(output)
    return True
