"""What customers were asked to confirm, and the writes that their answers caused."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import AwareDatetime
from sqlalchemy import insert, select, update

from kefu_tools.contract.errors import ConfirmationError
from kefu_tools.contract.results import Caller, Clock, Proposal, Record, Result
from kefu_tools.language import Language
from kefu_tools.store.audit import Audit
from kefu_tools.store.database import Database
from kefu_tools.store.ids import new_id
from kefu_tools.store.schema import confirmations, writes

Answer = Literal["confirmed", "declined", "lapsed"]


class Confirmation(Record):
    """`results` are set once every confirmed write has been tried."""

    id: str
    thread: str
    customer_id: str
    language: Language
    proposals: tuple[Proposal, ...]
    status: Literal["pending"] | Answer = "pending"
    results: tuple[Result, ...] | None = None
    expires_at: AwareDatetime

    def check_open_to(self, *, confirm: bool) -> None:
        """Raises unless it waits for an answer, or has this one already."""
        if self.status in ("pending", "confirmed" if confirm else "declined"):
            return
        done = self.results is not None and all(result.outcome == "ok" for result in self.results)
        cause = "has lapsed. Ask again" if self.status == "lapsed" else f"was already {self.status}"
        carried_out = ", and has been carried out" if done else ""
        raise ConfirmationError(f"Confirmation {self.id} {cause}{carried_out}.", self.status)


class Write(Record):
    """With no `receipt`, a write outside kefu's database began, and nobody knows how it ended."""

    receipt: Result | None
    confirmation_id: str


class Confirmations:
    def __init__(self, database: Database, audit: Audit, clock: Clock) -> None:
        self._database = database
        self._audit = audit
        self._clock = clock

    def open(self, caller: Caller, proposals: Sequence[Proposal], expires_at: datetime) -> Confirmation:
        asked = Confirmation(
            id=new_id("CF"),
            thread=caller.thread,
            customer_id=caller.customer,
            language=caller.language,
            proposals=tuple(proposals),
            expires_at=expires_at,
        )
        with self._database.write() as connection:
            connection.execute(insert(confirmations), asked.model_dump(mode="json") | {"expires_at": expires_at})
            self._record("kefu", "confirmation.asked", asked, actions=[proposal.key for proposal in proposals])
        return asked

    def get(self, confirmation_id: str, customer: str) -> Confirmation:
        """Another customer's confirmation is as unknown as one that never was. One past its time has lapsed."""
        query = select(confirmations).filter_by(id=confirmation_id, customer_id=customer)
        with self._database.read() as connection:
            row = connection.execute(query).mappings().first() if confirmation_id.isprintable() else None
        if row is None:
            raise ConfirmationError(f"There is no confirmation {confirmation_id}.")
        expired = row["status"] == "pending" and self._clock() >= row["expires_at"]
        return Confirmation.model_validate({**row, "status": "lapsed"} if expired else row)

    def answer(self, confirmation_id: str, customer: str, answer: Answer) -> Confirmation:
        """The first answer stands. Returns the confirmation as it then is."""
        with self._database.write(f"confirmation:{confirmation_id}") as connection:
            found = self.get(confirmation_id, customer)
            status = answer if found.status == "pending" else found.status
            change = update(confirmations).filter_by(id=found.id, status="pending").values(status=status)
            if connection.execute(change).rowcount:
                self._record("kefu" if status == "lapsed" else f"customer:{customer}", f"confirmation.{status}", found)
            return found.model_copy(update={"status": status})

    def finish(self, confirmation: Confirmation, results: Sequence[Result]) -> Confirmation:
        dumped = [result.model_dump(mode="json") for result in results]
        with self._database.write() as connection:
            connection.execute(update(confirmations).filter_by(id=confirmation.id).values(results=dumped))
        return confirmation.model_copy(update={"results": tuple(results)})

    def written(self, key: str) -> Write | None:
        with self._database.read() as connection:
            row = (
                connection.execute(select(writes.c.receipt, writes.c.confirmation_id).filter_by(key=key))
                .mappings()
                .first()
            )
        return Write.model_validate(row) if row else None

    def next_key(self, key: str, confirmation_id: str | None = None) -> str:
        """The key for an action that may be done again and again, once for each confirmation: `key`, `key:1`, …

        It is the key that this confirmation has used, or that of an attempt with no known outcome, or else a new one.
        """
        numbered, count = key, 0
        while (written := self.written(numbered)) and written.receipt and written.confirmation_id != confirmation_id:
            count += 1
            numbered = f"{key}:{count}"
        return numbered

    def record_write(self, confirmation: Confirmation, proposal: Proposal, receipt: Result | None) -> None:
        """Enter a write under its business key: with no receipt before an outside write, and with one after any."""
        dumped = receipt.model_dump(mode="json") if receipt else None
        row = {"tool": proposal.tool, "customer_id": confirmation.customer_id, "confirmation_id": confirmation.id}
        statement = self._database.insert(writes).values(**row, key=proposal.key, receipt=dumped, at=self._clock())
        detail = proposal.model_dump(mode="json", include={"key", "order_id", "amount"}, exclude_none=True)
        with self._database.write() as connection:
            connection.execute(statement.on_conflict_do_update(index_elements=["key"], set_={"receipt": dumped}))
            self._record(f"tool:{proposal.tool}", "write.done" if receipt else "write.begun", confirmation, **detail)

    def _record(self, actor: str, event: str, about: Confirmation, **detail: object) -> None:
        self._audit.record(
            actor, event, thread=about.thread, customer=about.customer_id, confirmation=about.id, **detail
        )
