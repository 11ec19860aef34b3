"""Live tracking from Kuaidi100's real-time query API (快递100 实时快递查询)."""

import hashlib
import json
import logging
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from itertools import takewhile
from typing import Any

import httpx2
from cachetools import TLRUCache, cached

from kefu_tools.contract.errors import SettingsError, UnavailableError
from kefu_tools.services.shop_settings import Kuaidi100Settings
from kefu_tools.shop.records import Order, Parcel, ParcelStatus, Scan, lookup_key

logger = logging.getLogger(__name__)

_POLL_SECONDS = 30 * 60  # Kuaidi100 locks a number that is asked about more often.
_RETRY_SECONDS = 60
_BEIJING = timezone(timedelta(hours=8))
# A name that holds another comes first.
_CARRIERS = {
    "shunfengkuaiyun": "顺丰快运",
    "zhongtongkuaiyun": "中通快运",
    "shunfeng": r"顺丰|^s\.?f\b",
    "yuantong": r"圆通|^yto\b",
    "zhongtong": r"中通|^zto\b",
    "shentong": r"申通|^sto\b",
    "yunda": r"韵达|^yunda\b",
    "jtexpress": r"极兔|^j&t\b",
    "jd": r"京东|^jd\b",
    "ems": "ems",
    "youzhengguonei": r"邮政|^china post\b",
    "debangkuaidi": r"德邦|^deppon\b",
}
_PREFIXES = {"SF": "shunfeng", "YT": "yuantong", "JD": "jd", "JT": "jtexpress"}
_NEED_A_PHONE = ("shunfeng", "shunfengkuaiyun", "zhongtong")
_STATES: dict[str, ParcelStatus] = {
    **dict.fromkeys(("0", "1", "7", "8", "10", "11", "12"), "in_transit"),
    **dict.fromkeys(("2", "13"), "problem"),
    **dict.fromkeys(("4", "6", "14"), "returned"),
    "5": "out_for_delivery",
    "3": "signed",
}
_FAILURES = {
    "400": "it does not know the carrier, or the account has no credit",
    "408": "the recipient's phone number does not match",
    "500": "it has no scans for the parcel yet",
    "503": "it refused the signature: check kuaidi100.customer and kuaidi100.key",
    "601": "the account's queries are used up",
}


@dataclass(frozen=True)
class _Failure:
    cause: str
    seconds: float = _POLL_SECONDS


def _news(body: dict[str, Any]) -> dict[str, Any] | _Failure:
    """The fields of a parcel that an answer gives."""
    code = str(body.get("returnCode") or body.get("status"))
    # A failure may still carry a `state`, even 3 for signed, and a scan that only says there are none.
    empty = all("查无结果" in entry.get("context", "") for entry in body.get("data") or ())
    if code != "200" or body.get("result") is False or empty:
        code = "500" if code == "200" else code
        return _Failure(_FAILURES.get(code, f"it answered with code {code[:8]}"))
    newest = sorted(((_time(entry), entry) for entry in body["data"]), key=lambda pair: pair[0], reverse=True)
    state = str(body["state"])
    status = _STATES.get(state) or _STATES.get(_coarse(state), "unknown")
    # Notices can follow the signature, so it is the first of the last scans that are marked as signed.
    signed = [at for at, _ in takewhile(lambda pair: pair[1].get("status") == "签收", newest)]
    return {
        "status": status,
        "signed_at": (signed or [newest[0][0]])[-1] if status == "signed" else None,
        "location": str(newest[0][1].get("areaName") or ""),
        "scans": tuple(Scan(at=at, text=entry["context"]) for at, entry in reversed(newest)),
    }


def _coarse(state: str) -> str:
    """The state that a finer one is a kind of: 3 for 304, and 0 for 1001."""
    return {3: state[:1], 4: "0"}.get(len(state), state)


def _time(entry: dict[str, Any]) -> datetime:
    return datetime.fromisoformat(entry.get("ftime") or entry["time"]).replace(tzinfo=_BEIJING)


def _phone(order: Order) -> str:
    # A platform's stand-in number has an extension, and that is what the carrier checks.
    if stand_in := re.search(r"1[\d*]{10}\s*(?:[-－—,，#]|转)\s*(\d{4})$", order.phone.strip()):
        return stand_in[1]
    # Exports mask the middle of a number. Its last four digits are enough.
    digits = re.sub(r"[\s-]", "", order.phone).removeprefix("+86")
    return digits if digits.isdigit() else digits[-4:] if digits[-4:].isdigit() else ""


class Kuaidi100:
    """A `Tracker`. Each process asks about a parcel at most once in half an hour, and never once it is signed for."""

    def __init__(self, settings: Kuaidi100Settings, timer: Callable[[], float] = time.monotonic) -> None:
        if not (settings.customer and settings.key):
            raise SettingsError("Kuaidi100 needs kuaidi100.customer and kuaidi100.key.")
        self._settings = settings
        self._customer, self._key = settings.customer, settings.key
        answers: TLRUCache[Any, Any] = TLRUCache(
            10_000,
            lambda _, answer, now: now + (answer.seconds if isinstance(answer, _Failure) else _POLL_SECONDS),
            timer,
        )
        # The condition makes threads that ask about one parcel share one request.
        self._ask = cached(answers, key=lambda com, num, phone: (com, num), condition=threading.Condition())(
            self._query
        )

    def track(self, parcel: Parcel, order: Order) -> Parcel:
        if parcel.status == "signed" and parcel.signed_at:
            return parcel
        carrier = self._carrier(parcel)
        answer = self._ask(carrier, lookup_key(parcel.number), _phone(order) if carrier in _NEED_A_PHONE else "")
        if isinstance(answer, _Failure):
            logger.warning("Kuaidi100 could not track a parcel of order %s: %s.", order.id, answer.cause)
            raise UnavailableError(f"Kuaidi100 could not track the parcel: {answer.cause}.")
        arrived = answer["status"] in ("signed", "returned")
        return parcel.model_copy(update=answer | {"due_on": None if arrived else parcel.due_on})

    def _carrier(self, parcel: Parcel) -> str:
        name = parcel.carrier.strip().lower()
        own = {carrier.lower(): code for carrier, code in self._settings.carriers.items()}
        known = (code for code, pattern in _CARRIERS.items() if name == code or re.search(pattern, name))
        code = own.get(name) or next(known, None) or (None if name else _PREFIXES.get(lookup_key(parcel.number)[:2]))
        if code is None:
            raise UnavailableError(f'Kuaidi100 has no code for the carrier "{parcel.carrier}": add it to its carriers.')
        return code

    def _query(self, com: str, num: str, phone: str) -> dict[str, Any] | _Failure:
        # `resultv2` adds each scan's place and status.
        param = json.dumps({"com": com, "num": num, "resultv2": "1"} | ({"phone": phone} if phone else {}))
        signed = param + self._key.get_secret_value() + self._customer
        form = {"customer": self._customer, "sign": hashlib.md5(signed.encode()).hexdigest().upper(), "param": param}
        try:
            response = httpx2.post(self._settings.url, data=form, timeout=self._settings.timeout)
            body = response.raise_for_status().json()
            if lookup_key(str(body.get("nu") or num)) != num:
                return _Failure("it answered about another parcel")
            return _news(body)
        except httpx2.HTTPError as error:
            return _Failure(f"it did not answer ({type(error).__name__})", _RETRY_SECONDS)
        except (ValueError, KeyError, TypeError, AttributeError, IndexError):
            return _Failure("its answer could not be read", _RETRY_SECONDS)
