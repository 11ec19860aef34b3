"""Whether a clause presents a figure as the shop's, or only repeats the customer's, or gives an example."""

import re

from kefu_graphs.replies.grounding.sentences import Clause

_ATTRIBUTED = re.compile(
    r"\byou(?:'ve|'re|'d| have| are| were)? (?:\w+ly |just |also )?(?:said|say|mention|told|ask|request|want|gave|give"
    r"|provid|quot|stat|wrote|note|enter|expect|hop|need|prefer|specif|set|look|refer|like|wait|been wait|recall"
    r"|remember|saw|believ|thought|report)"
    r"|\byour (?:[^ ]+ ){0,4}(?:limit|cap|requirements?|criteria|rate|figure|preference|deadline|target"
    r"|max\w*|request)\b"
    r"|\b(?:under|below|within|over|above|at most|exceeds?|(?:less|more) than) (?:the |your )?[¥$€£\d]+(?:\.\d+)?\b"
    r"(?![ -]*(?:work|business|day|hour|week))|\b(?:budget|sorry|understand|apolog|exceeds|is more than)"
    r"|\bat (?:a|the) rate|\b(?:as for|regarding)\b|[关至]于|[≤≥<>]"
    r"|您(?:刚才|之前|所)?(?:说|提|给|要|想|希望|需要|问|反馈|输入|期望|记|看到|等|的要求)|预算|上限|以[内下]|超[过出]"
    r"|汇率|抱歉|理解",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"\b(?:not|no(?![- ]reason)|cannot|unable|never|none|nothing|rather than|instead of|if|whether|possibl[ey]|perhaps"
    r"|maybe|wish)\b|n't"
    r"|不(?!超过)|[未没]|无(?!理由)|并非|而非|如果|是否|若",
    re.IGNORECASE,
)
_PROMISED = re.compile(
    r"(?:\b(?:will|going to|can|should)|'ll)(?: \w+ly)? (?:be )?"
    r"(?:refund|receive|get|have|credit|pay|arrive|deliver|return|give|send|offer)"
    r"|\b(?:refund|total|amount)\b[^,;]{0,30}\b(?:is|comes to|will be)\b"
    r"|(?:会|将|可以|能)[^,;]{0,12}?(?:退|赔|到账|送达|收到)",
    re.IGNORECASE,
)
# What only the shop's records can say.
_OF_THE_SHOP = re.compile(
    r"refund|\bback\b|credit|compensat|receiv|total|amount|cost|price|charge|arriv|deliver|ship|placed|paid|offer"
    r"|\b(?:is|was|has|weighs|takes?|get|there|ready|off|you have|see|found|shows)\b|显示|[退赔价到达]|[有是为] ?\d"
    r"|补偿|金额|(?:[实支]付|付[了款])(?!的)|发货|下单|折|优惠",
    re.IGNORECASE,
)
_AGREES = re.compile(
    r"(?:yes|correct|right|exactly|(?:you're|that's) (?:right|correct))\b|是的|对的?,|没错", re.IGNORECASE
)
_ADDRESSED = re.compile(r"\b(?:your|may|might)\b|[的笔这那] ?¥?\d|可能", re.IGNORECASE)
_EXAMPLE = (
    r"e\.g\.|for (?:example|instance)|such as|(?<!'d )(?<!would )(?<!you )\blike\b|例如|比如|[格形]式?如|类似|举个?例"
    r"|\(如"
)
_SAMPLE = re.compile(rf"(?:{_EXAMPLE}),?[^\d,;]{{0,12}}(?:[\w-]+ ?(?:or|或者?|、) ?)?$", re.IGNORECASE)
_SUPPOSED = re.compile(rf"{_EXAMPLE}|\b(?:if|say|suppose|every) |\ban? [¥$€£]|假[如设]|如果|若|每|原价", re.IGNORECASE)
_ASK_AGAIN = re.compile(
    r"\b(?:try|check|ask)\w* (?:\w+ )?(?:again|back)\b|\b(?:if|should)\b.*(?:n't|\bnot?\b|\bnothing|\bstill).*\b(?:by"
    r"|after)\b"
    r"|\beven if|再[试查问看来]|重试|(?:如果?|若|要是|万一).*[还仍][没未不]|就算|即使",
    re.IGNORECASE,
)


def gives_a_sample(before: str) -> bool:
    """Whether what follows only shows the form of an id."""
    return bool(_SAMPLE.search(before[-60:]))


def advises(clause: Clause) -> bool:
    """Whether it tells the customer when to ask again, which promises nothing."""
    return bool(_ASK_AGAIN.search(clause.text))


def supposes(clause: Clause) -> bool:
    return bool(_SUPPOSED.search(clause.sentence))


def denies(clause: Clause) -> bool:
    return bool(_DENIED.search(clause.text))


def promises(clause: Clause) -> bool:
    return bool(_PROMISED.search(clause.text)) and not denies(clause)


def attributes(clause: Clause) -> bool:
    """Whether it says that the figure is the customer's, or asks about it."""
    asks = clause.sentence.endswith("?") and clause.end == len(clause.sentence)
    return (asks or bool(_ATTRIBUTED.search(clause.text))) and not promises(clause)


def quotes(clause: Clause) -> bool:
    if denies(clause) or attributes(clause) or clause.text.lstrip(", ").startswith(("or ", "或")):
        return True
    if promises(clause) or _AGREES.match(clause.sentence):
        return False
    has_money = any(figure.kind == "money" for figure in clause.figures)
    return not _OF_THE_SHOP.search(clause.text) and (not has_money or bool(_ADDRESSED.search(clause.text)))
