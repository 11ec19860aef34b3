"""Gather the fields of a request for staff, one question at a time."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from kefu_tools.contract.intents import Slot
from kefu_tools.contract.results import Caller
from kefu_tools.language import say
from kefu_tools.mentions.answers import any_answer, bare_answer
from kefu_tools.requests.views import label, title
from kefu_tools.store.store import Store

_CLAUSE = r"[^,，;；。\n]{1,200}"
_TAX_NUMBER = r"(?<![A-Za-z0-9])(?=[A-Z]*\d)[A-Z0-9]{15,20}(?![A-Za-z0-9])"
_NO_TAX_NUMBER = r"个人|\bpersonal\b|\bno tax\b"
_ONLY_A_COMPANY = (
    r"(?:for |to )?(?:my |our |an? |the )?(?:company|business|work|employer)(?: one| name)?"
    r"|我?要?开?(?:公司|单位|企业)(?:抬头)?的?"
)
# What announces the value of one of the demo's fields. Any other field is announced by its name or its label.
_CUES = {
    "title": (
        r"(?:company(?: name)?|name|title)(?: is|'s|:)|made? (?:it )?out to|in the name of"
        r"|抬头(?:就)?(?:是|为|写|开|填)?"
    ),
    "tax_id": r"(?:tax|vat) ?(?:id|number|no\.?|code)?(?: is|:)?|(?:税号|纳税人识别号)(?:是|为)?",
}
# These fields describe the problem, which the request itself has usually done.
_DESCRIBED_UNLESS = {
    "what": r"\b(?:something|stuff|things?|an item|items|parts?|goods)\b|东西|少件|漏发了?$|[少错]了?货",
    "correction": r"^(?!.*(?:should|instead|to read|改成|改为|应该是|写成))",
}


def request_slots(store: Store, caller: Caller, known: Mapping[str, Any]) -> list[Slot]:
    language = caller.language
    kind = next((kind for kind in store.settings.requests if kind.name == known.get("kind")), None)
    if kind is None:
        return []
    labels = {field: label(kind, field, language) for field in kind.fields}
    cues = {field: _CUES.get(field) or _cue_for(field, labels[field]) for field in kind.fields}
    slots = []
    for field in kind.fields:
        question = say(language, "requests.missing", title=title(kind, language), labels=labels[field])
        other_cues = [cue for other, cue in cues.items() if other != field]
        slots.append(Slot(f"details.{field}", question, partial(_find_field, field, cues[field], other_cues)))
    return slots


def _cue_for(field: str, field_label: str) -> str:
    names = "|".join(re.escape(name) for name in (field.replace("_", " "), field_label))
    return rf"(?:{names})\s*(?:is\b|是|为|[:：])"


def _find_field(field: str, cue: str, other_cues: Sequence[str], text: str, was_asked: bool) -> str | None:
    if field == "tax_id":
        if number := re.search(_TAX_NUMBER, text):
            return number[0]
        if re.search(_NO_TAX_NUMBER, text, re.IGNORECASE):
            return "-"
    if field == "title" and re.fullmatch(_ONLY_A_COMPANY, bare_answer(text), re.IGNORECASE):
        return None
    if field == "title" and was_asked and (personal := re.search(r"个人|\bpersonal\b", text, re.IGNORECASE)):
        return personal[0]
    if "mail" in field and (address := re.search(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", text, re.ASCII)):
        return address[0]
    if announced := re.search(rf"(?:{cue})[\s:：]*({_CLAUSE})", text, re.IGNORECASE):
        return _before_other_fields(announced[1], other_cues) or None
    if field in _DESCRIBED_UNLESS and not was_asked and not re.search(_DESCRIBED_UNLESS[field], text, re.IGNORECASE):
        return text.strip()
    return any_answer(_before_other_fields(text, other_cues), was_asked)


def _before_other_fields(text: str, other_cues: Sequence[str]) -> str:
    ends = "|".join([*other_cues, _TAX_NUMBER]) if other_cues else "(?!)"
    return re.sub(r"\s+and$", "", bare_answer(re.split(ends, text, maxsplit=1, flags=re.IGNORECASE)[0]))
