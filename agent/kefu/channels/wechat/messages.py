"""Turn a reply into what WeChat can show: plain text of a limited size, or a menu."""

import re
from typing import Any

from kefu.channels.protocol import Outgoing

TEXT_BYTES = 2048
_MENU_TEXT_BYTES = 1024
_LABEL_BYTES = 128
_MOST_BUTTONS = 10
_BOLD = re.compile(r"(?<![\d*])\*\*(?![\s*])([^*\n]+)\*\*(?!\*)")
_LINK = re.compile(r"\[([^\[\]\n]+)\]\((https?://[^\s()]+)\)")


def bodies_of(message: Outgoing) -> list[dict[str, Any]]:
    """The bodies of one or more `send_msg` calls."""
    text, buttons = plain_text(message.text), message.buttons
    labels_fit = all(len(button.label.encode()) <= _LABEL_BYTES for button in buttons)
    if 0 < len(buttons) <= _MOST_BUTTONS and labels_fit and len(text.encode()) <= _MENU_TEXT_BYTES:
        items = [{"type": "click", "click": {"id": button.value, "content": button.label}} for button in buttons]
        return [{"msgtype": "msgmenu", "msgmenu": {"head_content": text, "list": items}}]
    return [{"msgtype": "text", "text": {"content": part}} for part in split_text(plain_text(message.words))]


def plain_text(markdown: str) -> str:
    """WeChat shows Markdown's marks as they are, and draws an `<a>` tag as a link."""
    text = _LINK.sub(r"\1 \2 ", _BOLD.sub(r"\1", markdown))
    return re.sub(r"<(?=a\s)", "< ", text, flags=re.IGNORECASE)


def split_text(text: str) -> list[str]:
    """Parts that each fit a message. They end at a line, a sentence or a word, where there is one."""
    parts = []
    while len(text.encode()) > TEXT_BYTES:
        head = text.encode()[:TEXT_BYTES].decode(errors="ignore")
        ends = (head.rfind(mark, len(head) // 2) + 1 for mark in ("\n", "。", " "))
        end = next(filter(None, ends), len(head))
        parts.append(text[:end])
        text = text[end:]
    return [part.strip() for part in [*parts, text] if part.strip()]
