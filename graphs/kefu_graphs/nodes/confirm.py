"""The one way that anything is written: confirm, check again inside the transaction, commit under a business key."""

from dataclasses import replace
from functools import partial

from langchain_core.messages import AIMessage, BaseMessage

from kefu_graphs.nodes.calls import call_tool, deadline_for
from kefu_graphs.outcomes import Receipt
from kefu_graphs.phrases import say
from kefu_graphs.run import Run
from kefu_graphs.state import Note, note
from kefu_graphs.toolset import is_write
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.foreign import ForeignWrite, run_tool
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Caller, Proposal, Result, acting_for
from kefu_tools.store.confirmations import Answer, Confirmation


def _not_done(caller: Caller, proposal: Proposal, cause: str) -> Result:
    text = say(caller.language, f"turn.not_done.{cause}", action=proposal.summary)
    return Result(outcome="unavailable" if cause == "failed" else "refused", text=text)


def _outcome_unknown(run: Run, caller: Caller, proposal: Proposal) -> Result:
    reason = f"Check whether this was carried out: {proposal.summary}"
    ticket, _ = run.store.tickets.open(caller, reason, cause="write_unknown", order_id=proposal.order_id)
    text = say(caller.language, "turn.not_done.unknown", action=proposal.summary, ticket=ticket.id)
    return Result(outcome="unavailable", text=text, ends="handed_off")


def _obstacle(run: Run, caller: Caller, tool: ShopTool, proposal: Proposal) -> Result | None:
    """The result to give instead of committing: an earlier receipt, or what has changed since the proposal."""
    if written := run.store.confirmations.written(proposal.key):
        return written.receipt or _outcome_unknown(run, caller, proposal)
    again = run_tool(tool, proposal.args, proposal.key, run.config)
    if again.proposal is None:
        return again
    allowed = (again.proposal.amount, again.proposal.least or again.proposal.amount)
    same = again.proposal.key == proposal.key and proposal.amount in allowed
    return None if same else _not_done(caller, proposal, "changed")


def _commit_or_begin(run: Run, caller: Caller, confirmation: Confirmation, proposal: Proposal) -> Result | None:
    """None for a write that no transaction can undo. It is then on record as begun, so a crash never repeats it."""
    tool = run.tools.get(proposal.tool)
    if not isinstance(tool, ShopTool) or not is_write(tool):
        written = run.store.confirmations.written(proposal.key)
        return written.receipt if written and written.receipt else _not_done(caller, proposal, "withheld")
    try:
        with run.store.database.write(proposal.subject):
            if obstacle := _obstacle(run, caller, tool, proposal):
                return obstacle
            receipt = tool.commit(caller, proposal) if tool.commit else None
            run.store.confirmations.record_write(confirmation, proposal, receipt)
            return receipt
    except Exception as error:
        log_failure(f"Write {tool.name}", error)
        return _not_done(caller, proposal, "failed")


async def _commit_outside(run: Run, caller: Caller, proposal: Proposal) -> Result | None:
    """None if nobody can tell whether it was done."""
    tool = run.tools.get(proposal.tool)
    assert isinstance(tool, ForeignWrite)
    try:
        deadline = deadline_for(run, tool, within_turn=False)
        result = await call_tool(run, tool.original, proposal.args, proposal.key, deadline)
        if result.outcome != "ok":
            raise RuntimeError("It reported an error.")
    except (Exception, SystemExit) as error:
        log_failure(f"Write {tool.name}", error)
        return None
    return tool.receipt(caller, proposal, result)


async def commit_once(run: Run, caller: Caller, confirmation: Confirmation, proposal: Proposal) -> Result:
    if result := await run.waiter.blocking(partial(_commit_or_begin, run, caller, confirmation, proposal)):
        return result
    if (receipt := await _commit_outside(run, caller, proposal)) is None:
        return await run.waiter.blocking(partial(_outcome_unknown, run, caller, proposal))
    await run.waiter.blocking(partial(run.store.confirmations.record_write, confirmation, proposal, receipt))
    return receipt


async def settle(run: Run, confirmation_id: str, answer: Answer) -> Confirmation:
    """Record the answer, unless there is one, and carry out whatever stands confirmed. Safe to repeat."""
    confirmations = run.store.confirmations
    confirmation = await run.waiter.blocking(
        partial(confirmations.answer, confirmation_id, run.caller.customer, answer)
    )
    if confirmation.status != "confirmed" or confirmation.results is not None:
        return confirmation
    caller = replace(run.caller, language=confirmation.language)
    with acting_for(caller):
        results = [await commit_once(run, caller, confirmation, proposal) for proposal in confirmation.proposals]
    return await run.waiter.blocking(partial(confirmations.finish, confirmation, results))


async def carry_out(run: Run, answer: BaseMessage) -> AIMessage:
    """The receipt for the customer's yes or no."""
    answers = note(answer).answers
    assert answers
    return receipt(run, await settle(run, answers.id, "confirmed" if answers.confirm else "declined"))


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
