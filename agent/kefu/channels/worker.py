"""Work through a channel's inbox while the server runs."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from kefu.channels.answering import Answerer
from kefu.channels.inbox import Job, StoredInbox
from kefu.channels.protocol import Channel
from kefu.channels.threads import ChannelThreads
from kefu_tools.contract.event_types import NeverSend, RetryLater
from kefu_tools.store.locks import thread_locks

if TYPE_CHECKING:
    from kefu.server.service import Service

logger = logging.getLogger(__name__)

_POLL_SECONDS = 1.0
_TIDY_SECONDS = 3600
_TURNS_AT_ONCE = 100
_OTHERS_AT_ONCE = 4
_MOST_ATTEMPTS = 5
_LONGEST_WAIT = 60
# After this, a message for staff stops waiting for the turn before it.
_PATIENCE_SECONDS = 3


class Worker:
    """Each server process has one for each channel.

    A conversation's messages are handled in order, under a lock that ends with its process. So any worker takes over
    from one that has died, within a second.
    """

    def __init__(self, service: "Service", channel: Channel) -> None:
        self.channel = channel
        self._store = service.agent.shop
        self._outbox = service.agent.home.outbox
        self.inbox = StoredInbox(self._store, channel.name)
        self._threads = ChannelThreads(self._store, channel.name)
        self._answerer = Answerer(service, channel, self.inbox)
        self._running: set[int] = set()
        self._next_pull = self._next_tidying = 0.0
        self._news, self._stopping = threading.Event(), threading.Event()

    def wake(self) -> None:
        self._news.set()

    def stop(self) -> None:
        """Have `run` return once the jobs under way have ended. The rest stay in the inbox."""
        self._stopping.set()
        self.wake()

    def run(self) -> None:
        self._locks = thread_locks(self._store.database)
        turns = ThreadPoolExecutor(_TURNS_AT_ONCE, f"kefu-{self.channel.name}")
        # Pulls and messages for staff have their own threads, so that they go on while every turn hangs.
        others = ThreadPoolExecutor(_OTHERS_AT_ONCE, f"kefu-{self.channel.name}")
        with closing(self._locks), turns, others:
            while not self._stopping.is_set():
                self._news.clear()
                try:
                    for job, is_first in self._due_jobs():
                        self._running.add(job.seq)
                        pool = turns if is_first and job.conversation else others
                        pool.submit(self._try, job, is_first)
                except Exception as error:
                    logger.error("Messages from %s are held up by %s.", self.channel.name, type(error).__name__)
                self._news.wait(_POLL_SECONDS)

    def _due_jobs(self) -> Iterator[tuple[Job, bool]]:
        """Each with whether it is the first of its conversation."""
        jobs, now = self.inbox.waiting(), time.time()
        self._do_chores(jobs, now)
        seen: set[str | None] = set()
        for job in jobs:
            is_first = job.conversation not in seen
            seen.add(job.conversation)
            may_overtake = job.conversation is not None and now - job.received_at > _PATIENCE_SECONDS
            if job.seq not in self._running and job.due_at <= now and (is_first or may_overtake):
                yield job, is_first

    def _do_chores(self, jobs: list[Job], now: float) -> None:
        if self.channel.pull_seconds and now >= self._next_pull:
            if all(job.conversation for job in jobs):
                self.inbox.pull_later({})
                self.wake()
            self._next_pull = now + self.channel.pull_seconds
        if now >= self._next_tidying:
            self.inbox.forget_old_ids()
            self._next_tidying = now + _TIDY_SECONDS

    def _try(self, job: Job, is_first: bool) -> None:
        has_worked = False
        try:
            if not self._stopping.is_set():
                with self._store.wording.in_use():
                    has_worked = self._in_turn(job) if is_first else self._out_of_turn(job)
        except Exception as error:
            logger.error("A message from %s is held up by %s.", self.channel.name, type(error).__name__)
        finally:
            self._running.discard(job.seq)
        if has_worked:
            self.wake()

    def _in_turn(self, job: Job) -> bool:
        with self._lock(f"conversation:{job.conversation}") as is_held:
            return is_held and self.inbox.first_of(job.conversation) == job and self._work(job)

    def _out_of_turn(self, job: Job) -> bool:
        return self._answerer.is_for_staff(job) and self._work(job)

    def _work(self, job: Job) -> bool:
        with self._lock(f"job:{job.seq}") as is_held:
            if not (is_held and self.inbox.begin(job)):
                return False
            try:
                if job.conversation is None:
                    self._pull(job)
                else:
                    self._answer(job, job.conversation)
            except Exception as error:  # Its message may hold a key or a customer's words.
                wait = min(2**job.attempts, _LONGEST_WAIT)
                cause = error.cause if isinstance(error, RetryLater) else type(error).__name__
                logger.warning("A job from %s failed (%s). Trying again in %d s.", self.channel.name, cause, wait)
                self.inbox.postpone(job, wait)
        return True

    def _pull(self, job: Job) -> None:
        try:
            self.channel.pull(job.payload, self.inbox)
        except NeverSend as refusal:
            logger.error("Messages could not be pulled from %s: %s.", self.channel.name, refusal.cause)
        self.inbox.finish(job)

    def _answer(self, job: Job, conversation: str) -> None:
        if job.attempts < _MOST_ATTEMPTS:
            self._answerer.answer(job)
        else:
            self._answerer.give_up(job)
        # A service that would take nothing more for this customer may do so now that they have written.
        threads = [each.thread for each in self._threads.of_conversation(conversation)]
        self._outbox.hurry(self.channel.name, threads)

    @contextmanager
    def _lock(self, name: str) -> Iterator[bool]:
        # No thread's id has this separator, so these are not the locks that turns take.
        release = self._locks.attempt(f"channel\x1f{self.channel.name}\x1f{name}")
        try:
            yield release is not None
        finally:
            if release:
                release()
