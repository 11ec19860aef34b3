"""What the policy allows for an order today, as a result."""

from typing import Any, get_args

from kefu_tools.contract.results import Caller, Line, Result
from kefu_tools.language import say, show_date, show_money
from kefu_tools.orders.views import (
    combine,
    day_gist,
    goods_gist,
    item_names,
    present,
    told,
)
from kefu_tools.returns.views import address_line
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import judge_change, judge_refund, last_day
from kefu_tools.shop.records import ReturnKind
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.shop.verdicts import Allowed

_WINDOW_GISTS = {
    ("no_reason", "allowed"): "can be returned until {day}",
    ("no_reason", "window_closed"): "no-reason return closed {day}",
    ("no_reason", "excluded"): "no no-reason return for such goods",
    ("no_reason", "excluded_in_part"): "no no-reason return for {items}",
    ("quality", "allowed"): "if faulty, refund until {day}",
    ("quality", "late_quality_claim"): "refund for faults closed {day}",
}


def _window_view(account: Account, kind: ReturnKind, caller: Caller, settings: ShopSettings) -> Result:
    verdict, day = judge_refund(account, kind, settings, caller.now), last_day(account.order, kind, settings)
    state = "allowed" if isinstance(verdict, Allowed) else verdict.cause
    day = day if state in ("allowed", "window_closed", "late_quality_claim") else None
    barred = verdict.items if state == "excluded" and len(verdict.items) < len(account.order.items) else ()
    data: dict[str, Any] = {
        f"{kind}_refund": present(state=state, last_day=day and str(day), only=[item.id for item in barred])
    }
    key = "excluded_in_part" if barred else state
    if not (wording := say.entry(caller.language, f"orders.policy.{kind}").get(key)):
        return Result(data=data)
    text = wording.format(date=day and show_date(day, caller.language), items=item_names(barred, caller))
    gist = _WINDOW_GISTS[kind, key].format(day=day and day_gist(day, caller), items=goods_gist(barred))
    lines = [Line(text=text, gist=gist)]
    if isinstance(verdict, Allowed) and verdict.fee:
        fee = show_money(verdict.fee, account.order.currency, caller.language)
        lines.append(Line(text=say(caller.language, "orders.return_fee", fee=fee), gist=f"return fee {fee}"))
        data["return_fee"] = str(verdict.fee)
    return told(caller, lines, data=data)


def policy_view(account: Account, caller: Caller, settings: ShopSettings) -> Result:
    """What the policy allows today."""
    if judge_change(account) is None and not (account.refunds and account.are_the_last({})):
        data = {"can_cancel": True, "can_change_address": True}
        line = Line(
            text=say(caller.language, "orders.can_change"), gist="has not shipped, so it can be cancelled or redirected"
        )
        return told(caller, [line], data=data)
    views = [_window_view(account, kind, caller, settings) for kind in get_args(ReturnKind)]
    if settings.policy.return_address and any(view.lines for view in views):
        views.append(
            told(caller, [address_line(caller, settings)], data={"return_address": settings.policy.return_address})
        )
    return combine(views, caller, data={name: value for view in views for name, value in view.data.items()})
