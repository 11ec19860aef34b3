"""What the English and the Chinese readers of claims share."""

import re
from typing import Literal, NamedTuple

from kefu_tools.contract.results import Action

State = Literal["shipped", "moving", "delivered", "in_stock", "sold_out"]
# not_found is "I couldn't find it", and absent "it doesn't exist". some_action is a deed that has no cue of its own.
ClaimKind = Action | State | Literal["not_found", "absent", "some_action"]
Mood = Literal["stated", "promised", "denied"]


class Cue(NamedTuple):
    """`words` make the claim in a clause that is about one of `topics`, if any are given, and none of `unless`."""

    kind: ClaimKind
    words: re.Pattern[str]
    topics: frozenset[str]
    unless: frozenset[str]

    def fits(self, named: set[str]) -> bool:
        return self.unless.isdisjoint(named) and not (self.topics and self.topics.isdisjoint(named))


def cue(kind: ClaimKind, *words: str, about: str = "", unless: str = "") -> Cue:
    return Cue(kind, re.compile("|".join(words)), frozenset(about.split()), frozenset(unless.split()))


_TOPICS = re.compile(
    r"(?P<goodwill>coupon|voucher|replacement|exchange|pick-?up(?! station| point)|label|invoice|e-?mail|\bsms\b"
    r"|compensation|store credit|points|repair|complaint|password|subscription"
    r"|优惠券|代金券|补发|换货|上门取件|发票|邮件|短信|补偿|赔偿|积分|维修|投诉|红包)"
    r"|(?P<refund>refund|reimburs|\breturn (?:request|for|has|is|was)|money|funds|\bcharge\b(?! it| the| your)"
    r"|payment(?=.* back)|\brf\d"
    r"|(?:a|the|your) return\b(?! window| period| policy)|退款|退货|款项|货款|钱|售后(?:申请|单))"
    r"|(?P<address>address|地址)|(?P<cancellation>cancellation)"
    r"|(?P<staff>ticket|staff|\bhuman|\bperson\b|\bagent|colleague|\bteam|specialist|supervisor|manager|representative"
    r"|人工|工单|专员|同事|客服|主管)"
    r"|(?P<parcel>parcel|package|\border\b|shipment|courier|tracking|包裹|快递|订单|物流)"
    r"|(?P<amount>[¥$€£] ?\d|\d ?(?:元|yuan))"
)


def topics(text: str) -> set[str]:
    """`text` is in lower case."""
    return {found.lastgroup or "" for found in _TOPICS.finditer(text)}
