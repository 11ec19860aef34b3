"""Claims in English, in lower case. Any of the cues is one, unless the words around it take it back."""

import re

from kefu_graphs.replies.grounding.cues import ClaimKind, Cue, Mood, cue
from kefu_graphs.replies.grounding.sentences import Clause

_ADVERBS = r"(?: (?:\w+ly|now|just|already|also|all|both|still|yet|ever|then|since|(?:gone|went) ahead and))*"
_WE = rf"\b(?:i|we)(?:'ve| have)?(?:{_ADVERBS} \w+(?:ed|nt) [^,;]{{0,60}}? and)?{_ADVERBS} "
_BEEN = rf"\b(?:been|was|were|is now|is being){_ADVERBS} "
_IS = rf"(?:\bis|'s|\bare|\bwas|:){_ADVERBS} "
_DOING = rf"\b(?:i'm|i am|we're|we are){_ADVERBS} "
_WILL = rf"\b(?:(?:i|we)(?:'ll| will)|let me){_ADVERBS} (?:go ahead and )?"
_NOT = rf"(?:\bnot|n't|\bnever|\byet to|\bwaiting to){_ADVERBS}(?: been| be)? "
_ACCOUNT = r"your (?:\w+ ){0,2}(?:account|card|wallet|balance|payment|alipay|wechat|bank)"
# Any past participle, but for those of looking and thinking, which change nothing, and those of saying no.
_DID = (
    r"(?!(?:check|look|review|confirm|list|not|tri|search|compar|calculat|includ|pull|verifi|summari[sz]|pick|receiv"
    r"|locat|identifi|work|convert|highlight|narrow|rul|select|recommend|explain|mention|retriev|double-check|track"
    r"|gather|outlin|miss|assum|us|want|need|suggest|consider|filter|rank|exclud|link|quot|provid|shar|stopp|round"
    r"|encounter|notic|hop|apologi[sz]|reject|declin|refus|deni|fail|delay|clos|expir|base|purchas|answer|help"
    r"|enter|lock|limit|capp|allow|cover|requir|attach|display)e?d\b"
    r"|put together|sorted (?:them|by)|asked (?:you|for)|reached (?!out))"
    r"(?:[\w-]{2,}(?<!e)ed|sent|put|set|made(?= (?:an?|the|that|your)\b|\W*$)|given|gave|taken|took care|told|spoken"
    r"|bought|done|let|held|written|paid)\b"
    r"(?!.*\b(?:below|above)\b| sure| a (?:note|mistake|look))"
)
_ENDED = "(?:closed|stopped|withdrawn)"
_MOVED = r"(?:left|went|gone|came|come)\b"
# A headline, or a sentence whose subject is the thing done: "Refund created", "the address change went ahead".
_HAPPENED = (
    rf"(?: request| change| update)?(?:'s| has| is now)?{_ADVERBS} (?:been )?(?:{_DID}|{_MOVED}|confirmed|active|live)"
)
_UNDER_WAY = (
    r"in progress|under ?way|on (?:its|the) way|heading|coming|in (?:the|our) (?:system|queue)|processing|pending"
)

_STATED = (
    cue("delivered", r"\b(?:been|was|were) (?:delivered|signed for)\b"),
    cue(
        "other",
        rf"(?:{_WE}|{_BEEN}|\band ){_DID}(?=.{{0,25}}(?:label|coupon|voucher|replacement|courier|pick-?up(?! station"
        rf"| point)|express ship|priority|discount|credit\b))",
    ),
    cue(
        "refund_requested",
        r"\b(?:submitted|sent|passed|forwarded|escalated|filed)\b(?=.*(?:approv|review))",
        r"\brequest\b(?:(?!\bbe\b|not\b|n't)[^,;]){0,50}?"
        r"\b(?:submitted|filed|logged|created|opened|raised|sent|is in)\b",
        r"\b(?:submitted|filed|raised|put in)\b(?=.{0,20}request)",
        r"\b(?:requested|(?:awaiting|pending|waiting for|under)(?! your)(?: [\w']+){0,2} (?:approval|review))\b",
        about="refund",
    ),
    cue("refund_submitted", r"\bbeing (?:processed|refunded|returned|sent|paid|issued|credited)\b", about="refund"),
    cue("refund_submitted", rf"\b(?:on (?:its|the) way|heading|coming) back to (?:you|{_ACCOUNT})", about="amount"),
    cue("refund_paid", r"\b(?:refunded|reimbursed|paid (?:back|out))\b"),
    cue(
        "refund_paid",
        r"\b(?:credited|deposited|(?:sent|gone|went) back)\b",
        rf"\b(?:returned|sent|transferred|wired)(?=.{{0,25}} to (?:you\b|{_ACCOUNT}|the original))",
        rf"{_IS}(?:back )?[io]n {_ACCOUNT}|\b(?:hit|reached) {_ACCOUNT}|\bshould already (?:have|see|be)",
        rf"\bnow (?:available|showing|visible) (?:on|in) {_ACCOUNT}|\b[io]n {_ACCOUNT} (?:now|already)",
        r"\b(?:received|got)(?= (?:the |your |a )?(?:full )?(?:[¥$€£][\d.]+(?![\d.]| off)|refund(?! request)|money))",
        rf"{_IS}(?:back with you|with your bank)|\breversed\b|\bpaid you\b",
        rf"\b(?!submitted|approved|requested|initiated|linked|charged|tied){_DID} (?:back )?(?:in)?to {_ACCOUNT}",
        rf"\b(?:money|funds)(?:'s| has| have)?{_ADVERBS} (?:been )?(?!requested|approved|charged|paid)(?:{_DID}"
        rf"|{_MOVED})",
        about="refund amount",
    ),
    cue(
        "refund_paid",
        rf"\b(?:finished|disbursed|remitted|(?:gone|went) out|(?<=ed and )paid)\b|\bpayment of .{{0,20}}{_BEEN}made",
        r"\b(?:issued|completed|finali[sz]ed|landed|cleared|settled|(?:gone|went) through|reached(?= you))\b",
        r"(?<!that )(?<!which )\barrived\b(?! damaged| broken| faulty| defective| at| on| \d| yesterday| last)",
        rf"\b(?:refund|money|funds|payment|amount|\d+)(?:'s| has| have)?{_ADVERBS} {_BEEN}"
        r"(?:transferred|released|returned|sent(?! to| for)|wired)\b",
        rf"{_IS}complete\b|(?<!what )(?:\bbeen|\bwas|\bis|[:|]) paid\b(?! for| with)",
        rf"{_WE}sent(?= (?:you )?(?:the|your|a) (?:full )?(?:refund|money))",
        about="refund",
    ),
    cue(
        "refund_approved",
        r"\b(?:approved|granted|authori[sz]ed|processed|greenlit|okayed|signed off|passed (?:\w+ )?review)\b",
        r"\b(?:got|received|given|gave|has) (?:\w+ ){0,2}(?:approval|green light|go-ahead)",
        about="refund",
    ),
    cue(
        "refund_approved",
        r"\b(?:approved|signed off|passed (?:\w+ )?review)\b",
        about="staff amount",
        unless="goodwill",
    ),
    cue(
        "refund_submitted",
        r"\b(?:submitted|initiated|filed|lodged|accepted|succeeded|on (?:its|the) way|in progress|under ?way)\b",
        rf"{_IS}(?:{_UNDER_WAY}|done|successful|all set|confirmed|sorted|booked)\b(?! your)",
        rf"{_DOING}(?:processing|submitting|issuing|refunding|initiating|sending)",
        rf"{_WE}confirmed(?= (?:the|your) refund(?! is| has| was))",
        about="refund",
    ),
    cue(
        "order_cancelled",
        r"(?<!request )(?<!request has been )(?<!request was )\b(?:cancell?ed|voided"
        r"|called off)\b(?!(?: \w+){0,3} request\b)",
        rf"{_DOING}cancell?ing|\border \w* ?(?:has been|is now) {_ENDED}|{_WE}{_ENDED} (?:the |your )?order",
        unless="goodwill",
    ),
    cue("order_cancelled", r"\b(?:completed?|confirmed|done|successful|(?:gone|went) through)\b", about="cancellation"),
    cue("address_changed", r"\b(?:redirected|rerouted|will now (?:be (?:sent|delivered|shipped)|go|ship) to)\b"),
    cue(
        "address_changed",
        r"(?<!the )(?<!your )(?<!an )(?<!last )\b(?:updated|changed|corrected|modified|amended|switched|saved)\b",
        rf"\bis now\b(?! too| no| locked)|\bnew address is(?! needed| required)|\b(?:change|update) {_IS}(?:complete"
        rf"|done|successful|confirmed)",
        about="address",
    ),
    cue(
        "handed_off",
        r"\b(?:escalated|(?:transferred|connected|handed|put) you|being (?:transferred|connected))\b",
        r"\bin (?:the|a) queue\b|\b(?:case|issue|chat|conversation) is (?:now )?(?:with|in the hands of)",
        rf"(?:{_DOING}|^)(?:transferring|connecting|escalating|handing|passing|forwarding)\b",
    ),
    cue("handed_off", r"\bticket \w* ?(?:created|opened|is open)|\b(?:has joined|now connected)", about="staff"),
    cue("other", rf"(?:{_WE}|{_BEEN}){_DID}|\bon (?:its|the) way", about="goodwill"),
    cue("delivered", r"\b(?:delivered|signed for|signed(?= (?:on|at|by)))\b", unless="refund"),
    cue(
        "moving",
        r"\b(?:on (?:its|the) way|in transit|out for delivery|en route|on the (?:truck|van|road))\b",
        unless="staff",
    ),
    cue("shipped", r"\b(?:shipped|dispatched|sent out|left (?:our|the) warehouse)\b"),
    cue("shipped", r"\b(?:went|gone) out\b(?! of)", unless="refund goodwill"),
    cue(
        "sold_out",
        r"\b(?:sold[ -]out|out of stock|no longer in stock|no stock left|none left)\b",
        r"(?:not|n't)(?: currently)? in stock|(?:un|not |n't )available (?:for purchase|to buy|to order)",
    ),
    cue("in_stock", r"(?<!goods )(?<!items )(?<!products )\bin stock\b"),
    cue(
        "in_stock",
        rf"{_IS}available(?= (?:now|to (?:order|buy)|(?:for|at) [¥$€£]))",
        unless="refund parcel staff goodwill cancellation",
    ),
    cue(
        "absent",
        r"\b(?:does|do)(?: not|n't) (?:seem to |appear to )?exist|\b(?:is|was) invalid|(?:not|n't) (?:a )?valid",
        r"\bno (?:such|record|orders?|parcel|tracking|refund)\b(?! (?:has|was) (?:been )?(?:sub|made|iss))",
        r"(?:not|n't) (?:in (?:our|the) (?:system|records)|have an? order)",
    ),
    cue(
        "not_found",
        r"(?:not|n't|unable to|able to) (?:be |seem to )?(?:find|found|located?|see(?:ing)? (?:an|any|order))",
        r"\bfound no|\bno (?:results|match)",
    ),
    # Whatever else the agent says it has done needs the ledger too.
    cue("handed_off", rf"(?:{_WE}|{_BEEN}){_DID}", about="staff"),
    cue(
        "refund_requested",
        rf"{_WE}{_DID}",
        rf"\b(?:refund|return)\b[^,;]{{0,30}}(?:s|ve) {_BEEN}{_DID}",
        rf"{_BEEN}{_DID}(?: \w+)? for (?:a |full )*refund",
        about="refund",
    ),
    cue("refund_requested", rf"(?:^\W*|\b(?:your|the) )refund{_HAPPENED}", about="refund"),
    cue("order_cancelled", rf"(?:{_WE}|{_BEEN}){_DID}", rf"cancellation{_HAPPENED}", about="cancellation"),
    cue(
        "address_changed",
        rf"{_WE}{_DID}",
        rf"(?:^\W*address|address(?= change| update| has|'s)){_HAPPENED}",
        about="address",
    ),
    cue(
        "handed_off",
        rf"^\W*ticket(?: \w*\d\w*)?{_HAPPENED}",
        rf"{_IS}(?:joining|taking over|on (?:the|their) way)|\bnow (?:chatt|talk|speak)ing (?:with|to)|\bha(?:s"
        rf"|ve) your case",
        about="staff",
    ),
    cue("refund_requested", r"\brefund is (?:now )?with (?:our|the)"),
    cue("some_action", rf"{_WE}(?:purchased|{_DID})", r"\b(?:request|case) is (?:now )?with our"),
)
_PROMISED = (
    cue("refund_requested", rf"{_WILL}(?:refund|(?:process|issue|submit|initiate|start)(?=.{{0,20}}refund))"),
    cue(
        "refund_requested",
        r"(?:\bwill|'ll|\bshould)(?: \w+ly)? (?:be (?:refunded|credited|returned|back|paid|sent)|(?:go|come) back)",
        rf"(?:\bwill|'ll|\bshould) (?:get|receive|see|have).{{1,30}}(?:back|{_ACCOUNT})",
        about="refund amount",
    ),
    cue(
        "refund_requested", r"(?:\bwill|'ll|\bshould) (?:arrive|reach|land|appear|receive|be released)", about="refund"
    ),
    cue("order_cancelled", rf"{_WILL}cancel\b"),
    cue("handed_off", rf"{_WILL}(?:transfer|connect|escalate|hand|pass|forward)\b"),
)
_DENIED = (
    cue("shipped", rf"{_NOT}(?:shipped|dispatched|sent out)\b"),
    cue("delivered", rf"{_NOT}(?:delivered|signed for)\b(?! to)"),
)
CUES: dict[Mood, tuple[Cue, ...]] = {"stated": _STATED, "promised": _PROMISED, "denied": _DENIED}
# Every cue has one of these, and many a clause has none.
TRIGGER = re.compile(
    r"ed\b|ing\b|n't|'ll|\b(?:i|we|not?|cannot|unable|will|should|let|been|now|way|back|through|paid|sent|put|hit|left"
    r"|stock|sold|available|invalid|transit|route|delivery|progress|underway|done|complete|successful|set|review"
    r"|approval|go-ahead|light|address|refund|money|funds|truck|van|road|case|account|hands|queue|system|open|in your"
    r"|is in|is with)\b"
)

_CONDITION = re.compile(
    r"\b(?:if|once|when|whenever|after|until|till|before|unless|whether|as soon as|as long as|provided|in case|upon"
    r"|^\W*had"
    r"|(?:check|see|know|out|up|you|me) (?:what|which)|make sure|ensure|assum\w+|suppos\w+|(?:like|want|prefer|need"
    r"|wish|expect)s? (?:it|this|that|them|the|your))\b"
)
# In "after checking the order I've refunded it", the condition has ended before the claim's own subject.
_PAST_THE_CONDITION = re.compile(r"\W*(?:after|upon|when) \w+(?:ing| \w+ed)\b.*\b(?:i|we)\b")
_HEARSAY = re.compile(
    r"\byou(?:'ve| have)? (?:said|say|mention\w*|told|believe\w*|think|thought|wrote|noted|were told)\b"
    r"|(?:not|n't|unable to) (?:\w+ ){0,2}(?:confirm|verify|say|tell|see|find|show|mean|guarantee|promise|sure|know)"
    r"|\bno (?:record|sign|confirmation|evidence|indication)|\b(?:page|article|text|note) (?:says|claims)"
)
_NO_SUBJECT = re.compile(r"\b(?:no(?![- ]reason| problem| worries| need|\.)|nothing|none|neither|nor)\b")
_CANNOT = re.compile(
    r"\b(?:can't|cannot|won't|unable|not able|too late to|to (?:have|get)|possibl[ey]|perhaps|maybe)\b"
)
_COORDINATED = r"(?: (?:\w+(?:ed|id|nt)(?: for)?|in stock),? (?:or|and))*"
_UNREAL = re.compile(
    r"(?:not|n't|'ll|\bwill|\bcan|\bnever|\bwithout|\bbe|\bto get|\b(?:get|have) (?:it|this|that|you|them)"
    r"|\brather than|\binstead of"
    r"|\b(?:get|have) (?:an?|the|your) [^,;]{1,25}|\b(?:may|might|could|would|should|will)(?: not|n't)? have"
    r"|\b(?:that|which) (?:have|are|were))"
    rf"(?: (?:been|being|be|marked as|shown as|yet|\w+ly|already|got|gotten|get|to|as))*{_COORDINATED} ?$"
)
_BY_THE_CUSTOMER = re.compile(rf"\byou(?:'ve| have| had)?{_ADVERBS} $")
_PRESENT = re.compile(rf"(?:'s|\b(?:is|are|gets?))(?: \w+ly| then| first)*{_COORDINATED} $")
_NO_SUBJECT_OF_ITS_OWN = re.compile(r"[,; ]+(?:(?:and|then|finally|later) )*")
_RULE_AFTER = re.compile(
    r" (?:back )?(?:within|after|once|when|if|automatically|in \d|via|through|using|as soon|without|and (?:then )?\w+ed"
    r"|by (?:our )?staff|(?:to|by) (?:the|your) (?:original|same))\b"
)
_RULE_BEFORE = re.compile(
    r"\b(?:usually|typically|normally|generally|always|often|refunds|returns|goods|items|products|parcels)\b"
    r"|^\W*(?:an?|any|each|every|all|most|anything|orders(?! \W?\w*\d))\b"
)
_STILL_TO_COME = re.compile(r"days (?:after|of|from|once) |\W*⏳|\W+(?:pending|not yet|no)\W*$")
_ADJECTIVE = re.compile(
    r" (?:refunds?|returns?|orders?|items?|goods|amounts?|parcels|requests?)\b(?! \W?\w*\d| of| for)"
    r"| (?:is|depends|will|would|can|may)\b"
)
_QUESTION = re.compile(
    r"\W*(?:and |or |so )?(?:ha[sd]|have|is|are|was|were|do|does|did|can|[cw]ould|will|shall|should|may|wh\w+|how)\b"
)


def holds(found: re.Match[str], clause: Clause, kind: ClaimKind, mood: Mood) -> bool:
    """Whether the cue means what it says."""
    sentence = found.string
    before, after = sentence[clause.start : found.start()], sentence[found.end() : clause.end]
    is_last = clause.end == len(sentence) and not re.search(r"'ve|\b(?:has|was)\b", before + found[0])
    if sentence.endswith("?") and (is_last or _QUESTION.match(sentence, clause.start) or _QUESTION.match(sentence)):
        return False
    # A condition reaches across "and", but not across a comma.
    phrase = re.split(r"[,;:—]| but | so ", sentence[: found.start()])[-1]
    if _HEARSAY.search(phrase) or (_CONDITION.search(phrase) and not _PAST_THE_CONDITION.match(phrase + found[0])):
        return False
    if kind in ("not_found", "absent") or mood == "denied":
        return not (_RULE_BEFORE.search(before) or before.endswith(("not ", "n't ")))
    if _NO_SUBJECT.search(before) or _CANNOT.search(before) or _UNREAL.search(before):
        return False
    if mood == "promised" or kind in ("in_stock", "sold_out"):
        return True
    if kind == "delivered":
        return "sorry" not in before and not _is_a_rule(found, before, after, kind)
    by_the_customer = _BY_THE_CUSTOMER.search(before) and not found[0].startswith(("been", "were", "received", "got"))
    return not by_the_customer and not _is_a_rule(found, before, after, kind)


def _is_a_rule(found: re.Match[str], before: str, after: str, kind: ClaimKind) -> bool:
    """Neither "refunds are paid back within 3 days" nor "cancelled orders" speaks of an order in particular."""
    if _NO_SUBJECT_OF_ITS_OWN.fullmatch(before):
        before = found.string[: found.start()]
    if re.search(r"\b(?:i|we|has|have|was|were|been|now)\b|'ve", f"{before[-60:]} {found[0]}"):
        return False
    if found[0].endswith("ing") and kind == "handed_off":
        return False
    if _ADJECTIVE.match(after) or _RULE_BEFORE.search(before) or _STILL_TO_COME.search(found.string, found.end()):
        return True
    if not _PRESENT.search(before):
        return False
    # "The money is sent back" is how it works. That it has been is said in another tense.
    is_process = kind == "refund_paid" and not found[0].startswith(("complete", "settled"))
    return is_process or bool(_RULE_AFTER.match(after) or _CONDITION.match(found.string))
