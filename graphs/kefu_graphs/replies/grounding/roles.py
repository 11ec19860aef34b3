"""What a figure is of. The same rules read a reply and its evidence, so a real date in the wrong place shows."""

import re
from collections.abc import Sequence

from kefu_graphs.replies.grounding.figures import Figure

CALENDAR = ("date", "day", "offset", "weekday", "time")
_JOINT = re.compile(
    r"[ ,()]*(?:(?:on|at|the|around|about|this|next|last|that's|即|也就是|的"
    r"|(?P<is>is|was|will be|falls on|是|为)(?: a)?)[ ,(]*){0,2}",
    re.IGNORECASE,
)
_THEN = r"(?:[ :(|]|\b(?:on|at|by|is|was|for|date|time|this|next|last|the end of|the|around|to you)\b)*$"
_THEN_ZH = r"(?:时间|日期|日)?[ :(|为是于在到至]*$"


def _compiled(**roles: str) -> dict[str, re.Pattern[str]]:
    return {role: re.compile(words, re.IGNORECASE) for role, words in roles.items()}


# The words that give a date's role away: before it, after it, and in the name of its field.
_BEFORE = _compiled(
    due=r"\b(?:due|arrives?|arriving|be delivered|reach you|expected|eta|(?:estimated|expected) (?:delivery|arrival)"
    rf"|(?:should|will|'ll) (?:get|receive|have) it|be (?:with you|there)){_THEN}|预计(?:送达|到达|到货){_THEN_ZH}",
    signed=r"\b(?:signed|(?<!be )delivered)(?: for| it)?(?: (?:at|in|by|to) [^,.;\d]{1,50}?)?"
    rf"{_THEN}|签收{_THEN_ZH}",
    placed=rf"\b(?:placed|ordered|purchased|bought|order date)(?: it)?{_THEN}|下单{_THEN_ZH}",
    deadline=rf"\b(?:until|(?<!went )(?<!gone )through|deadline|expire[sd]?|ends|ended|close[sd]|last day){_THEN}"
    rf"|(?:截止|期限|最后1天|有效期|(?<![日预])期(?=[到至])){_THEN_ZH}",
)
_AFTER = _compiled(
    due="(?:左右|之?[前内]|[上下]午|晚上?|应该|[就即便])*[能会可]以?(?:送达|送到|到|收到)",
    signed="(?:左右|就|已经?|[上中下]午|[早晚]上|[刚才])*(?:[在由][^,。;]{1,30}?)?(?:被|完成)?签收",
    placed="下单|购买",
    deadline="is (?:the|your) (?:last|final) day|截止|到期|结束|过期|[正就]?是[^,。]{0,12}最后1天"
    "|(?:当天)?(?:结束)?之?前(?:都|仍|还)?(?:可|申请)",
)
_FIELD = _compiled(
    due="due|eta$|expected|estimated",
    signed="signed|delivered",
    placed="placed|ordered",
    deadline="last_day|deadline|expir",
)
_TOPICS = re.compile(
    r"(?P<no_reason>no[-_ ]reason|without (?:giving )?(?:a|any) reason|for any reason|change of mind|无理由)"
    r"|(?P<quality>quality|faulty|defect|质量)"
    r"|(?P<warranty>warranty|保修|质保)"
    r"|(?P<payout>original (?:payment|route|method)|(?:refund|money|funds)[^,;]{0,30}(?:arrive|reach|appear|take|land)"
    r"|到账|原路|原支付)"
    r"|(?P<transit>(?:delivery|shipping)(?: \w+)?(?::| is| takes?)|配送|[跨外]省)",
    re.IGNORECASE,
)
_SAME_SUBJECT = re.compile(r",? ?and (?:is|are|takes?)\b")
_DELIVERY = re.compile("(?:左右|前|[上下]午|晚上?|就)*(?:送达|送到|到货|到(?![期达账])(?!了?[一-鿿]{3}))")
# Today needs no source, unless it is when one of these happens.
EVENT = re.compile(
    r"arriv|deliver|\bship|dispatch|collect|pick(?:ed)? (?:it )?up|restock|credited|be (?:back|in your|refunded)"
    r"|(?:will|should|'ll) (?:get|receive|have|call|contact|reply)|到账|送达|到货|发货|发出|收到|退回|取件|补货|回电",
    re.IGNORECASE,
)
_PRICED = re.compile(
    r"(?:refund(?: of| you)?|costs?|price|total|amount|paid|receive|退款?|退您|退还|金额|价格|售价|实付)"
    r"(?:[ :为是]|is|was|will be|would be)*$",
    re.IGNORECASE,
)


def field_role(name: str) -> str:
    return next((role for role, cue in _FIELD.items() if cue.search(name)), "")


def topics(text: str) -> set[str]:
    return {found.lastgroup or "" for found in _TOPICS.finditer(text)}


def moments(sentence: str, figures: Sequence[Figure]) -> tuple[tuple[Figure, ...], ...]:
    """Figures that stand together for one time, such as `tomorrow (Tuesday, 30 June) at 14:30`."""
    groups: list[list[Figure]] = []
    for figure in figures:
        if figure.kind not in CALENDAR:
            continue
        last = groups[-1] if groups else []
        joint = last and _JOINT.fullmatch(sentence, last[-1].end, figure.start)
        # In "10 days after 1 July is Saturday", 1 July is not the Saturday.
        counted_from = joint and joint["is"] and sentence.endswith(("after ", "before ", "from "), 0, last[0].start)
        # In "it is 14:30, tomorrow is Tuesday", the comma ends the first.
        has_ended = joint and last[-1].kind == "time" and "," in joint[0]
        if joint and not counted_from and not has_ended and all(other.kind != figure.kind for other in last):
            last.append(figure)
        else:
            groups.append([figure])
    return tuple(map(tuple, groups))


def set_roles(
    sentence: str, clauses: Sequence[tuple[str, Sequence[Figure]]], groups: Sequence[Sequence[Figure]]
) -> None:
    for group in groups:
        role = _date_role(
            sentence[max(0, group[0].start - 70) : group[0].start], sentence[group[-1].end :].lstrip(" )")
        )
        for figure in group:
            figure.role = role
    for text, figures in clauses:
        periods = [figure for figure in figures if figure.kind == "span" or figure.role == "deadline"]
        named = topics(text) if periods else set()
        if periods and not named and _SAME_SUBJECT.match(text):
            named = topics(sentence) & {"payout", "transit"}
        if len(named) == 1 and sum(figure.kind == "span" for figure in periods) < 2:
            for figure in periods:
                figure.topic = min(named)
        for figure in figures:
            if figure.kind == "offset" and not figure.role and EVENT.search(text):
                figure.topic = "event"
            is_amount = figure.kind in ("money", "number") and figure.numbers[0] > 10
            if is_amount and _PRICED.search(sentence, max(0, figure.start - 20), figure.start):
                figure.role = "price"


def _date_role(before: str, after: str) -> str:
    if _DELIVERY.match(after):
        # 送达 is both "will arrive" and "was delivered".
        return "due" if re.search("(?:预计|预期|大概|大约|将|会|应该|定|最[晚迟快])[^,;]{0,6}$", before) else "delivery"
    return next((role for role in _BEFORE if _BEFORE[role].search(before) or _AFTER[role].match(after)), "")
