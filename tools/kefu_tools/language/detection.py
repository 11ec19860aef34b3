"""Which language a message is in."""

import re

from kefu_tools.language.codes import Language

_HAN = re.compile(r"[\u3400-\u9fff]")
# Letters that touch a digit belong to an id such as SF1234567890 or S10, which has no language.
_WORD = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][a-z']*(?![A-Za-z0-9])|(?<![A-Za-z0-9])[A-Z]{4,}(?![A-Za-z0-9])")
_FUNCTION_WORDS = re.compile(
    r"\b(?:i|my|me|you|your|the|is|are|was|has|it|to|for|of|do|does|can|what|where|when|how|please)\b", re.IGNORECASE
)
_PARTICLES = re.compile("[我你您的了吗呢吧么哪啥怎请]")


def detect_language(text: str, default: Language) -> Language:
    """Go by the grammar words first, since either language quotes the other's product names."""
    text = re.sub(r"https?://\S+|\S+@\S+", " ", text) if "://" in text or "@" in text else text
    han = len(_HAN.findall(text))
    if not han:
        words = [word for word in _WORD.findall(text) if len(word) > 1 and word.lower() != "ok"]
        return "en" if words else default
    english, chinese = len(_FUNCTION_WORDS.findall(text)), len(_PARTICLES.findall(text))
    if english != chinese:
        return "en" if english > chinese else "zh"
    return "en" if len(_WORD.findall(text)) > han else "zh"
