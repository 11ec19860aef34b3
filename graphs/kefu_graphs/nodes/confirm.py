"""The one way that anything is written: confirm, check again inside the transaction, commit under a business key."""

import time
from dataclasses import replace
from functools import partial

from langchain_core.messages import AIMessage

from kefu_graphs.nodes.tools import seconds_for
from kefu_graphs.outcomes import Receipt
from kefu_graphs.run import Run, say
from kefu_graphs.state import Note
from kefu_graphs.waiting.background import finish_by, start
from kefu_tools.contract.declare import Commit, ShopTool
from kefu_tools.contract.foreign import run_tool
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Caller, Proposal, Result, acting_for
from kefu_tools.store.confirmations import Answer, Confirmation


def _not_done(caller: Caller, proposal: Proposal, cause: str) -> Result:
    text = say(caller.language, f"turn.not_done.{cause}", action=proposal.summary)
    return Result(outcome="unavailable" if cause == "failed" else "refused", text=text)


def _outcome_unknown(run: Run, caller: Caller, proposal: Proposal) -> Result:
    ticket, _ = run.store.tickets.open(caller, f"Check whether this was carried out: {proposal.summary}")
    text = say(caller.language, "turn.not_done.unknown", action=proposal.summary, ticket=ticket.id)
    return Result(outcome="unavailable", text=text, ends="handed_off")


def _obstacle(run: Run, caller: Caller, tool: ShopTool, proposal: Proposal) -> Result | None:
    """The result to give instead of committing: an earlier receipt, or what has changed since the proposal."""
    if written := run.store.confirmations.written(proposal.key):
        return written.receipt or _outcome_unknown(run, caller, proposal)
    again = run_tool(tool, proposal.args, proposal.key, run.config)
    if again.proposal is None:
        return again
    same = (again.proposal.key, again.proposal.amount) == (proposal.key, proposal.amount)
    return None if same else _not_done(caller, proposal, "changed")


def _commit_outside(run: Run, caller: Caller, tool: ShopTool, commit: Commit, proposal: Proposal) -> Result | None:
    try:
        return finish_by(time.monotonic() + seconds_for(run, tool), start(partial(commit, caller, proposal)))
    except (Exception, SystemExit) as error:
        log_failure(f"Write {tool.name}", error)
        return None


def commit_once(run: Run, caller: Caller, confirmation: Confirmation, proposal: Proposal) -> Result:
    tool, record = run.tools.get(proposal.tool), partial(run.store.confirmations.record_write, confirmation, proposal)
    if not isinstance(tool, ShopTool) or tool.commit is None:
        written = run.store.confirmations.written(proposal.key)
        return written.receipt if written and written.receipt else _not_done(caller, proposal, "withheld")
    try:
        with run.store.database.write(proposal.subject):
            if obstacle := _obstacle(run, caller, tool, proposal):
                return obstacle
            receipt = tool.commit(caller, proposal) if tool.atomic else None
            record(receipt)
    except Exception as error:
        log_failure(f"Write {tool.name}", error)
        return _not_done(caller, proposal, "failed")
    if receipt is None:
        # No transaction can undo this write. It is on record as begun, so a crash now never repeats it.
        if (receipt := _commit_outside(run, caller, tool, tool.commit, proposal)) is None:
            return _outcome_unknown(run, caller, proposal)
        record(receipt)
    return receipt


def settle(run: Run, confirmation_id: str, answer: Answer) -> Confirmation:
    """Record the answer, unless there is one, and carry out whatever stands confirmed. Safe to repeat."""
    confirmation = run.store.confirmations.answer(confirmation_id, run.caller.customer, answer)
    if confirmation.status != "confirmed" or confirmation.results is not None:
        return confirmation
    caller = replace(run.caller, language=confirmation.language)
    with acting_for(caller):
        results = [commit_once(run, caller, confirmation, proposal) for proposal in confirmation.proposals]
    return run.store.confirmations.finish(confirmation, results)


def receipt(run: Run, confirmation: Confirmation) -> AIMessage:
    """What came of a settled confirmation, in the ledger's words."""
    if confirmation.results is None:
        return run.spoken(say(confirmation.language, f"turn.{confirmation.status}"), Note(status="answered"))
    results = confirmation.results
    ending = Note(
        status="handed_off" if any(result.ends == "handed_off" for result in results) else "answered",
        sources=tuple(source for result in results for source in result.sources),
        receipts=tuple(
            Receipt(tool=proposal.tool, args=proposal.args, result=result)
            for proposal, result in zip(confirmation.proposals, results, strict=True)
        ),
    )
    return run.spoken("\n".join(result.text for result in results), ending)
