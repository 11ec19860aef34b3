"""The records that the reviewer reads: each result once, as it now stands."""

import json
from collections.abc import Sequence

from kefu_graphs.outcomes import Receipt
from kefu_graphs.phrases import say
from kefu_graphs.replies.evidence import Evidence
from kefu_tools.contract.results import Proposal, Result


def review_records(evidence: Evidence, *, embedded: bool) -> list[str]:
    """One record for each result that no later one has overtaken, oldest first. An `embedded` model gets less."""
    receipted = [receipt.result for receipt in evidence.receipts]
    records = []
    for position, result in enumerate(evidence.results):
        later = evidence.results[position + 1 :]
        if result.proposal:
            if not _has_receipt(result.proposal, later, evidence.receipts):
                summary = result.proposal.summary
                state = "dropped" if summary in evidence.dropped else "proposed"
                records.append(say("en", f"review.{state}", summary=summary))
        elif result in receipted:  # Only its words say that something was done, or why it was not.
            records.append(result.text or _data_as_text(result))
        elif result.outcome == "unavailable":
            records.append(say("en", "review.failed"))
        elif not any(_is_reread(result, newer) and newer not in receipted for newer in later):
            records.append(_lookup_record(result, embedded=embedded))
    return [record for record in records if record]


def _has_receipt(proposal: Proposal, later: Sequence[Result], receipts: Sequence[Receipt]) -> bool:
    for receipt in receipts:
        if receipt.tool == proposal.tool and receipt.args == proposal.args and receipt.result in later:
            return True
    return False


def _is_reread(older: Result, newer: Result) -> bool:
    """Whether a newer result is the same view of the same thing, such as an order that was looked up again."""
    if not (older.subject and older.card and newer.card) or newer.proposal or newer.outcome != "ok":
        return False
    is_same_view = older.subject == newer.subject and older.card.get("type") == newer.card.get("type")
    return is_same_view and _source_ids(older) <= _source_ids(newer)


def _source_ids(result: Result) -> set[tuple[str, str]]:
    return {(source.kind, source.ref) for source in result.sources}


def _lookup_record(result: Result, *, embedded: bool) -> str:
    """A result's data, which is what the agent's model read, or its text, which is shorter."""
    # When nothing was found, the data is advice for the model, and only the text says what was looked for.
    prefers_text = embedded or result.outcome == "not_found"
    if prefers_text:
        return result.text or _data_as_text(result)
    return _data_as_text(result) or result.text


def _data_as_text(result: Result) -> str:
    if not result.data:
        return ""
    # The record is quoted again, and single quotes need no escaping.
    return json.dumps(result.data, ensure_ascii=False, separators=(",", ":"), default=str).replace('"', "'")
