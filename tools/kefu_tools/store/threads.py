"""Who owns each thread, and the turns that are not in its checkpointed window: posted ones, and archived ones."""

from collections.abc import Collection
from datetime import datetime

from pydantic import AwareDatetime
from sqlalchemy import Connection, bindparam, case, delete, func, select, union, update

from kefu_tools.contract.errors import NotFoundError, ThreadAccessError
from kefu_tools.contract.results import Clock, Record
from kefu_tools.shop.records import GUEST, customer_key
from kefu_tools.store.audit import Audit
from kefu_tools.store.database import Database
from kefu_tools.store.schema import Moment, threads, turns
from kefu_tools.store.schema.conversations import posts

_TITLE_CHARS = 60
_THIS = threads.c.id == bindparam("thread")
_OWNER = select(threads.c.customer_id, threads.c.version, threads.c.nested).where(_THIS)
_TOUCH = update(threads).where(_THIS).values(version=threads.c.version + 1)
_HEARD = _TOUCH.values(
    title=case((threads.c.title == "", bindparam("words")), else_=threads.c.title),
    updated_at=bindparam("at", type_=Moment),
)
_LATEST = (
    select(threads.c.id, threads.c.title, threads.c.updated_at, threads.c.version)
    .where(threads.c.customer_id == bindparam("customer"))
    .order_by(threads.c.updated_at.desc(), threads.c.id)
    .limit(100)
)
_POSTS = select(posts.c.messages).where(posts.c.thread == bindparam("thread")).order_by(posts.c.seq)
_TURNS = select(turns.c.messages).where(turns.c.thread == bindparam("thread")).order_by(turns.c.seq)
_TURN = _TURNS.where(turns.c.id == bindparam("id"))
_KEPT = union(
    *(
        select(table.c.id).where(
            table.c.thread == bindparam("thread"), table.c.id.in_(bindparam("ids", expanding=True))
        )
        for table in (posts, turns)
    )
)


class ThreadSummary(Record):
    """`title` is how the customer began. `version` rises whenever something that they can see has changed."""

    id: str
    title: str | None
    updated_at: AwareDatetime
    version: int


def touch(connection: Connection, thread: str) -> bool:
    """Raise the thread's version. False if there is no such thread."""
    return connection.execute(_TOUCH, {"thread": thread}).rowcount > 0


def _key(thread: str, nested: bool) -> str:
    """A parent graph may keep its own checkpoints under the thread's id, in the same saver or database."""
    return f"kefu\x1f{thread}" if nested else thread


class Threads:
    def __init__(self, database: Database, audit: Audit, clock: Clock) -> None:
        self._database = database
        self._audit = audit
        self._clock = clock
        self._begin = database.insert(threads).on_conflict_do_nothing()

    def owner(self, thread: str) -> str | None:
        with self._database.read() as connection:
            owner: str | None = connection.scalar(_OWNER, {"thread": thread})
        return owner

    def _look_up(self, thread: str, customer: str | None) -> tuple[int, str]:
        with self._database.read() as connection:
            owner, version, nested = connection.execute(_OWNER, {"thread": thread}).first() or (customer, 0, False)
        if customer not in (None, owner):
            raise ThreadAccessError(f"Thread {thread} belongs to another customer.")
        return version, _key(thread, nested)

    def owner_and_key(self, thread: str) -> tuple[str | None, str]:
        """The thread's owner, if it has one, and its id in the checkpointer."""
        with self._database.read() as connection:
            owner, _, nested = connection.execute(_OWNER, {"thread": thread}).first() or (None, 0, False)
        return owner, _key(thread, nested)

    def version(self, thread: str, customer: str | None = None) -> int:
        """0 for a thread that does not exist. Raises if it is another customer's."""
        return self._look_up(thread, customer)[0]

    def key(self, thread: str, customer: str | None = None) -> str:
        """The thread's id in the checkpointer. Raises if it is another customer's."""
        return self._look_up(thread, customer)[1]

    def check(self, thread: str, customer: str) -> bool:
        """Whether the thread exists. Raises if it is another customer's."""
        return self.version(thread, customer) > 0

    def claim(self, thread: str, customer: str, *, nested: bool = False) -> str:
        """Give a new thread to the customer, and return its key. Raises if it is another's."""
        version, key = self._look_up(thread, customer)
        if version:
            return key
        now = self._clock()
        row = {"id": thread, "customer_id": customer, "created_at": now, "updated_at": now, "title": ""}
        if self._database.execute(self._begin, row | {"nested": nested}):
            return _key(thread, nested)
        return self.key(thread, customer)

    def touch(self, thread: str) -> None:
        self._database.execute(_TOUCH, {"thread": thread})

    def heard(self, thread: str, words: str, at: datetime) -> None:
        """Note that a message came. The first with `words` gives the thread its title."""
        title = " ".join(words.split())[:_TITLE_CHARS]
        self._database.execute(_HEARD, {"thread": thread, "words": title, "at": at})

    def latest(self, customer: str) -> list[ThreadSummary]:
        """A customer's last hundred, newest first. One from before titles were kept has None."""
        with self._database.read() as connection:
            rows = connection.execute(_LATEST, {"customer": customer}).mappings()
            return [ThreadSummary.model_validate(row) for row in rows]

    def describe(self, thread: str, words: str, at: datetime) -> None:
        """Give a title to a thread from before titles were kept."""
        with self._database.write() as connection:
            connection.execute(update(threads).filter_by(id=thread).values(title=""))
            self.heard(thread, words, at)

    def find(self, *, customer: str | None = None, begun_before: datetime | None = None) -> list[str]:
        query = select(threads.c.id)
        if customer is not None:
            owner = func.lower(threads.c.customer_id) if "@" in customer else threads.c.customer_id
            query = query.where((threads.c.customer_id == customer) | (owner == customer_key(customer)))
        if begun_before is not None:
            query = query.where(threads.c.created_at < begun_before)
        with self._database.read() as connection:
            return list(connection.scalars(query))

    def of_guests(self) -> dict[str, str]:
        """The threads that were begun without signing in, each with its order's id."""
        query = select(threads.c.id, threads.c.customer_id).where(threads.c.customer_id.startswith(GUEST))
        with self._database.read() as connection:
            return {thread: guest.removeprefix(GUEST) for thread, guest in connection.execute(query)}

    def post(self, thread: str, customer: str, turn_id: str, packed: bytes) -> bool:
        """Keep a whole turn for the graph to take in with the next one. False if the thread already has this id."""
        with self._database.write(f"tickets:{thread}") as connection:
            if self.owner(thread) != customer:
                raise NotFoundError(f"The conversation {thread} has been erased.")
            if self.kept(thread, [turn_id]):
                return False
            connection.execute(posts.insert(), {"thread": thread, "id": turn_id, "messages": packed})
            return True

    def posted(self, thread: str) -> list[bytes]:
        """Oldest first. They stay here until they are archived, so the window may have some of them too."""
        with self._database.read() as connection:
            return list(connection.scalars(_POSTS, {"thread": thread}))

    def kept(self, thread: str, turn_ids: Collection[str]) -> set[str]:
        """Those of these turns that are posted or archived."""
        with self._database.read() as connection:
            return set(connection.scalars(_KEPT, {"thread": thread, "ids": list(turn_ids)}))

    def archive(self, thread: str, packed: dict[str, bytes]) -> None:
        """Keep turns, each under the id of its first message. A turn that is already kept stays as it is."""
        rows = [{"thread": thread, "id": turn_id, "messages": messages} for turn_id, messages in packed.items()]
        with self._database.write() as connection:
            connection.execute(self._database.insert(turns).on_conflict_do_nothing(), rows)
            connection.execute(delete(posts).where(posts.c.thread == thread, posts.c.id.in_(packed)))

    def archived(self, thread: str, turn_id: str | None = None) -> list[bytes]:
        """All kept turns, oldest first, or the one with this id."""
        with self._database.read() as connection:
            return list(connection.scalars(_TURN if turn_id else _TURNS, {"thread": thread, "id": turn_id}))
