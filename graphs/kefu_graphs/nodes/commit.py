"""Commit one confirmed write, at most once, under its business key."""

from langchain_core.tools import ToolException

from kefu_graphs.context import TurnContext
from kefu_graphs.nodes.tool_calls import call_tool, timeout_of
from kefu_graphs.phrases import say
from kefu_graphs.runtime.deadline import Deadline
from kefu_graphs.runtime.workers import in_thread
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Caller, Proposal, Result
from kefu_tools.contract.user_tools import UserWrite, run_tool
from kefu_tools.store.confirmations import Confirmation


async def commit_once(context: TurnContext, caller: Caller, confirmation: Confirmation, proposal: Proposal) -> Result:
    """Return the write's receipt, or why it was not done.

    If the database is down and the outcome cannot be looked up, this raises. The confirmation then stays unfinished,
    and the next call on the thread finishes it.
    """
    tool = context.tools.get(proposal.tool) or context.tools.by_mcp_name(proposal.tool)
    if isinstance(tool, UserWrite):
        return await _commit_users_write(context, caller, confirmation, proposal, tool)
    if isinstance(tool, ShopTool) and tool.commit:
        return await in_thread(_commit_and_finish, context, caller, confirmation, proposal, tool)
    written = await in_thread(context.store.confirmations.written, proposal.key)
    if written and written.receipt and written.confirmation_id == confirmation.id:
        return written.receipt
    return _not_done(caller, proposal, "withheld")


def _commit_and_finish(
    context: TurnContext, caller: Caller, confirmation: Confirmation, proposal: Proposal, tool: ShopTool
) -> Result:
    """A live shop is read before the transaction and written to after it, so it never holds the database's lock."""
    with context.store.reading_afresh():
        receipt = _check_live_shop(context, caller, proposal, tool)
        receipt = receipt or _commit_in_transaction(context, caller, confirmation, proposal, tool)
    return tool.finish(caller, receipt) if tool.finish else receipt


def _check_live_shop(context: TurnContext, caller: Caller, proposal: Proposal, tool: ShopTool) -> Result | None:
    """Make every read that the transaction will need. Return why the write may not be made, if that is clear now."""
    store = context.store
    if not store.is_live or store.confirmations.written(proposal.key):
        return None
    try:
        obstacle = _changed(context, caller, proposal, tool)
    except Exception as error:
        log_failure(f"Write {tool.name}", error)
        obstacle = _not_done(caller, proposal, "failed")
    # The same write may have been committed meanwhile, from another thread.
    return None if store.confirmations.written(proposal.key) else obstacle


def _commit_in_transaction(
    context: TurnContext, caller: Caller, confirmation: Confirmation, proposal: Proposal, tool: ShopTool
) -> Result:
    assert tool.commit
    store = context.store
    try:
        with store.database.write(proposal.subject):
            if obstacle := _earlier_outcome(context, caller, proposal) or _changed(context, caller, proposal, tool):
                return obstacle
            receipt = tool.commit(caller, proposal)
            store.confirmations.record_write(confirmation, proposal, receipt)
        return receipt
    except Exception as error:
        log_failure(f"Write {tool.name}", error)
    # The connection may have dropped after COMMIT. Taking the lock again waits for that transaction to end.
    with store.database.write(proposal.subject):
        return _earlier_outcome(context, caller, proposal) or _not_done(caller, proposal, "failed")


def _changed(context: TurnContext, caller: Caller, proposal: Proposal, tool: ShopTool) -> Result | None:
    """Propose the write again. Return why it may no longer be made, unless it is just as the customer saw it."""
    result = run_tool(tool, proposal.args, proposal.key, context.config)
    again = result.proposal
    if again is None:
        return result
    is_same_amount = proposal.amount in (again.amount, again.least or again.amount)  # See `Proposal.least`.
    if again.key == proposal.key and is_same_amount:
        return None
    return _not_done(caller, proposal, "changed")


async def _commit_users_write(
    context: TurnContext, caller: Caller, confirmation: Confirmation, proposal: Proposal, tool: UserWrite
) -> Result:
    """No transaction can undo a user's tool. So it is first recorded as begun, and a crash never repeats it."""
    store = context.store

    def begin() -> tuple[Proposal, Result | None]:
        with store.database.write(proposal.subject):
            numbered = proposal.model_copy(update={"key": store.confirmations.next_key(proposal.key, confirmation.id)})
            earlier = _earlier_outcome(context, caller, numbered)
            if earlier is None:
                store.confirmations.record_write(confirmation, numbered, None)
            return numbered, earlier

    proposal, earlier = await in_thread(begin)
    if earlier:
        return earlier
    try:
        deadline = Deadline(timeout_of(context, tool))
        result = await call_tool(context, tool.original, proposal.args, proposal.key, deadline)
    except ToolException as error:
        result = Result(outcome="invalid", data={"message": str(error)})
    except Exception as error:
        log_failure(f"Write {tool.name}", error)
        return await in_thread(_outcome_unknown, context, caller, proposal)
    receipt = tool.receipt(caller, proposal, result)
    await in_thread(store.confirmations.record_write, confirmation, proposal, receipt)
    return receipt


def _earlier_outcome(context: TurnContext, caller: Caller, proposal: Proposal) -> Result | None:
    """What came of this write, if it has been tried."""
    written = context.store.confirmations.written(proposal.key)
    if written is None:
        return None
    return written.receipt or _outcome_unknown(context, caller, proposal)


def _outcome_unknown(context: TurnContext, caller: Caller, proposal: Proposal) -> Result:
    """The write began and nobody knows how it ended, so staff must look."""
    reason = f"Check whether this was carried out: {proposal.summary}"
    ticket, _ = context.store.tickets.open(caller, reason, cause="write_unknown", order_id=proposal.order_id)
    text = say(caller.language, "turn.not_done.unknown", action=proposal.summary, ticket=ticket.id)
    return Result(outcome="unavailable", text=text, ends="handed_off")


def _not_done(caller: Caller, proposal: Proposal, cause: str) -> Result:
    text = say(caller.language, f"turn.not_done.{cause}", action=proposal.summary)
    return Result(outcome="unavailable" if cause == "failed" else "refused", text=text)
