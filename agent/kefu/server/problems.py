"""Every failure as a status and one shape of JSON."""

import logging
import sqlite3
import sys
import traceback
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy import exc as database_errors
from starlette.exceptions import HTTPException

from kefu.server.tokens import TokenError
from kefu_tools.contract import errors
from kefu_tools.contract.results import Record

log = logging.getLogger("kefu.server")

_CALLERS_MISTAKES: dict[type[Exception], tuple[int, str]] = {
    TokenError: (401, "unauthorized"),
    errors.ThreadAccessError: (403, "forbidden"),
    errors.NotFoundError: (404, "not_found"),
    errors.ConfirmationError: (409, "not_pending"),
    errors.ConflictError: (409, "conflict"),
    errors.MessageError: (422, "invalid"),
    errors.DataError: (422, "invalid"),
    errors.ThreadBusyError: (503, "busy"),
}
_OUTAGES = (
    errors.UnavailableError,
    errors.ModelError,
    database_errors.OperationalError,
    database_errors.InterfaceError,
    database_errors.TimeoutError,
    sqlite3.OperationalError,
    OSError,
)
_NOT_JSON = "The body must be a JSON object in UTF-8, sent with Content-Type: application/json."
_CODES = {413: "too_large", 429: "rate_limited"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}


class Problem(Record):
    """`error` is for programs, `message` for their authors."""

    status: int
    error: str
    message: str

    def response(self, headers: Mapping[str, str] | None = None) -> JSONResponse:
        return JSONResponse(self.model_dump(), self.status, headers or _HEADERS.get(self.status))


def describe(error: Exception) -> Problem:
    for kind, (status, code) in _CALLERS_MISTAKES.items():
        if isinstance(error, kind):
            return Problem(status=status, error=code, message=str(error))
    if isinstance(error, RequestValidationError):
        return Problem(status=422, error="invalid", message=_first_fault(error))
    if isinstance(error, HTTPException):
        if error.status_code == 400:  # FastAPI's answer to a body that it cannot even decode
            return Problem(status=422, error="invalid", message=_NOT_JSON)
        code = _CODES.get(error.status_code) or HTTPStatus(error.status_code).name.lower()
        return Problem(status=error.status_code, error=code, message=error.detail)
    # An exception's text may quote a customer or a key, so neither the log nor the caller gets it.
    if is_outage(error):
        log.error("A request failed: %s", _cause(error))
        return Problem(status=503, error="unavailable", message="The service is unavailable. Try again shortly.")
    log.error(
        "A request failed with %s at:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    )
    return Problem(status=500, error="internal", message="The service failed. Its log says where.")


async def answer_problem(_request: Request, error: Exception) -> JSONResponse:
    return describe(error).response(error.headers if isinstance(error, HTTPException) else None)


def is_outage(error: Exception) -> bool:
    # Checkpoints and locks use the drivers directly. psycopg is optional, and can have raised only if it is loaded.
    psycopg = sys.modules.get("psycopg")
    return isinstance(error, _OUTAGES + ((psycopg.OperationalError, psycopg.InterfaceError) if psycopg else ()))


def _cause(error: Exception) -> str:
    if isinstance(error, errors.ModelError):  # It gets this far only from loading the model, before any message.
        return str(error)
    error = getattr(error, "orig", None) or error
    return str(getattr(error, "sqlite_errorname", None) or getattr(error, "strerror", None) or type(error).__name__)


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "value_error" and tuple(fault["loc"]) == ("body",):
        return f"The body must {fault['ctx']['error']}."
    if fault["type"] == "json_invalid" or tuple(fault["loc"]) == ("body",):
        return _NOT_JSON
    place = ".".join(str(part) for part in fault["loc"][1:])
    return f"{place[:80]}: {fault['msg']}."
