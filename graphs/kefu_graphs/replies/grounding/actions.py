"""Tracing claims: an action to the ledger, a parcel's or a product's state to its record."""

import re

from kefu_graphs.replies.grounding.claims import STATES, Claim, claims_in
from kefu_graphs.replies.grounding.evidence import Entry, Lookup, Scope, in_scope
from kefu_graphs.replies.grounding.facts import Owner, told_states
from kefu_graphs.replies.grounding.figures import id_key
from kefu_graphs.replies.grounding.scopes import Scopes
from kefu_graphs.replies.grounding.times import Trace
from kefu_tools.contract.results import Done

_REFUND_STAGES = ("refund_requested", "refund_submitted", "refund_approved", "refund_paid")
_WAITS_FOR_STAFF = re.compile(r"(?:wait|pending|need)[^,;]{0,30}(?:approv|review)|[待需][^,;]{0,8}审[核批]")
_OUTAGE = re.compile(
    r"unavailable|timed? ?out|\bdown\b|not respond|n't respond|reach|temporar|right now|at the moment"
    r"|just now|outage|error|暂时|超时|故障|异常|不可用|繁忙|无响应|维护",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(
    r"\b(?:if|once|after|when|would|confirm\w*|shall|want|usually|typically|normally|policy|and (?:i|we)(?:'ll"
    r"| will))\b|如果|如[不需有您]|若|确认|是否|需要|一般|通常|政策|(?<![售最稍随])后(?![天续])",
    re.IGNORECASE,
)
_PARTICULAR = re.compile(
    r"\b(?:your|it|its|this|the (?:order|parcel|package)|status)\b|[您你它该]|包裹|快递|状态", re.IGNORECASE
)


def trace_claim(claim: Claim, reply: str, lookup: Lookup, scopes: Scopes) -> Trace:
    if claim.kind in ("not_found", "absent"):
        return _trace_absence(claim, reply, lookup)
    if claim.mood == "promised" and not _is_firm(claim, reply, scopes):
        return True
    if claim.mood == "denied":
        orders = [owner for owner in scopes.of_claims(claim.clause) if owner.is_order]
        return not orders or not all(_trace_state(claim, lookup, frozenset([order])) for order in orders)
    trace = _trace_state if claim.kind in STATES else _trace_action
    named = [
        owner for owner in scopes.named(claim.clause) if owner.is_order != (claim.kind in ("in_stock", "sold_out"))
    ]
    # In "A (delivered) and B (shipped)", each bracket speaks of one.
    if len(named) > 1 and not claim.clause.text.rstrip(".。").endswith(")"):
        traces = [trace(claim, lookup, frozenset([owner])) for owner in named]
        return all(traces) and traces[0]
    return trace(claim, lookup, scopes.of_claims(claim.clause))


def _is_firm(claim: Claim, reply: str, scopes: Scopes) -> bool:
    """A promise counts if nothing makes it conditional. "Refunds will arrive…" needs an amount or an order too."""
    if _CONDITIONAL.search(reply) or claim.clause.sentence.endswith("?"):
        return False
    by_the_agent = re.search(r"\b(?:I|we|me)\b|[为帮]您", claim.clause.text, re.IGNORECASE)
    has_amount = any(figure.kind == "money" for figure in claim.clause.figures)
    return bool(by_the_agent or has_amount or scopes.named(claim.clause))


def _trace_action(claim: Claim, lookup: Lookup, scope: Scope) -> Trace:
    for entry in lookup.entries:
        for done in entry.result.done:
            if _shows(done, claim, entry) and (done.action == "other" or _is_about(done, entry, scope)):
                return entry
    return False


def _is_about(done: Done, entry: Entry, scope: Scope) -> bool:
    key = id_key(done.subject)
    return not key or done.action == "handed_off" or in_scope(entry.sheet.names.get(key, Owner(True, key)), scope)


def _shows(done: Done, claim: Claim, entry: Entry) -> bool:
    if done.action in _REFUND_STAGES and claim.kind in _REFUND_STAGES:
        # "Submitted, and waiting for approval" says no more than that it was requested.
        is_held = claim.kind == "refund_submitted" and _WAITS_FOR_STAFF.search(claim.clause.sentence)
        return bool(is_held) or _REFUND_STAGES.index(done.action) >= _REFUND_STAGES.index(claim.kind)
    if done.action == "other" and claim.kind not in ("other", "some_action"):
        # A user's own write tool says in its own words what it did.
        return any(told.kind == claim.kind for told in claims_in(entry.result.text))
    if claim.kind == "some_action":
        # Words about a refund have cues of their own, so a refund vouches only for a "request".
        return done.action not in _REFUND_STAGES or "request" in claim.clause.text
    return done.action == claim.kind


def _trace_state(claim: Claim, lookup: Lookup, scope: Scope) -> Trace:
    """The newest result that gives the state of that order or product decides."""
    of_stock = claim.kind in ("in_stock", "sold_out")
    rivals = {"in_stock", "sold_out"} if of_stock else {"shipped", "moving", "delivered"}
    overruled: set[Owner | None] = set()
    for entry in lookup.entries:
        if entry.comes_from("knowledge") or entry.comes_from("web"):
            continue
        states = [(state, owner) for state, owner in entry.sheet.states if state in rivals and in_scope(owner, scope)]
        if any(state == claim.kind and owner not in overruled for state, owner in states):
            return entry
        # A refusal has no status in its data, and says in words that the order has shipped.
        is_about_it = all(in_scope(owner, scope) and owner not in overruled for owner in entry.sheet.owners)
        if not entry.sheet.states and is_about_it and claim.kind in told_states(entry.result.text):
            return entry
        overruled |= {owner for _, owner in states if owner}
    return not scope and not of_stock and not _PARTICULAR.search(claim.clause.sentence)


def _trace_absence(claim: Claim, reply: str, lookup: Lookup) -> Trace:
    """A service that did not answer has not said that there is nothing."""
    for entry in lookup.entries:
        if entry.result.outcome == "not_found":
            return entry
        if entry.result.outcome == "unavailable":
            return claim.kind == "not_found" and bool(_OUTAGE.search(reply))
        if any(told.kind in ("not_found", "absent") for told in claims_in(entry.result.text)):
            return entry
    return True
