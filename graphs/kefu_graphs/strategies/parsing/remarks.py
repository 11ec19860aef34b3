"""Find the `Say:` line, in which a text strategy's model speaks to the customer beside a call."""

import re

from kefu_graphs.strategies.parsing.markup import visible

_SAY = re.compile(r"^[ \t*_]*Say[*_]*[:：][*_]*", re.MULTILINE)
# A line that goes on with the step: a marker, a JSON object, a code fence, a tag, or one of ReWOO's calls.
_REST_OF_STEP = re.compile(
    r"^[ \t*_]*(?:(?:Thought|Plan|Action|Action Input|Observation|Final Answer)[*_]*[:：]|[{<]|```|#E\d)", re.MULTILINE
)
_INVENTED_OBSERVATION = re.compile(r"^\W*Observation\W*[:：]", re.MULTILINE)


def split_remark(text: str) -> tuple[str, str]:
    """Return the words after `Say:`, which may take several lines, and the step without them."""
    text = visible(text)
    marker = _SAY.search(text)
    if marker is None or _INVENTED_OBSERVATION.search(text, 0, marker.start()):
        return "", text
    rest = _REST_OF_STEP.search(text, marker.end())
    end = rest.start() if rest else len(text)
    return text[marker.end() : end].strip(), text[: marker.start()] + text[end:]
