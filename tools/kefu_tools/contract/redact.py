"""Keeps keys and phone numbers out of logs and error details."""

import logging
import re
import traceback

_SECRET = re.compile(
    r"\bsk-[\w*.-]+|(?i:bearer)\s+\S+|(?i:(?:key|token|secret|password)\W{1,4})[\w.-]{6,}|(?<=://)[^/\s@]+(?=@)"
    r"|(?<![A-Za-z\d])\+?\d(?:[ ()-]{0,2}\d){6,}"
)


def redact(text: str) -> str:
    return _SECRET.sub("[redacted]", text)


def describe_error(error: BaseException) -> str:
    """One line, fit for a log."""
    return redact(" ".join(f"{type(error).__name__}: {error}".split()))[:300]


def log_failure(what: str, error: BaseException) -> None:
    log = logging.getLogger("kefu")
    log.warning("%s failed. %s", what, describe_error(error))
    if log.isEnabledFor(logging.DEBUG):
        log.debug("%s", redact("".join(traceback.format_exception(error))))
