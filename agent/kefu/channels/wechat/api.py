"""Calls to WeChat's API, with the access token that they need."""

import logging
import threading
import time
from typing import Any

from kefu.channels.http import check_status, client, download
from kefu.channels.settings import WeChatSettings
from kefu_tools.contract.event_types import RetryLater

_STALE_TOKEN = (40014, 42001)
_RENEW_EARLY_SECONDS = 60


class WeChatError(RetryLater):
    """WeChat's own message is left out, since it names the caller's address."""

    def __init__(self, code: int) -> None:
        super().__init__(f"WeChat error {code}")
        self.code = code


def _has_no_secret(record: logging.LogRecord) -> bool:
    """httpx2 logs each URL, and WeChat wants its secret and its token in the query."""
    line = record.getMessage()
    return "corpsecret=" not in line and "access_token=" not in line


class Api:
    def __init__(self, settings: WeChatSettings) -> None:
        self._url = f"{settings.url.rstrip('/')}/cgi-bin"
        secret = settings.secret.get_secret_value() if settings.secret else ""
        self._credentials = {"corpid": settings.corp_id or "", "corpsecret": secret}
        self._token, self._token_until = "", 0.0
        self._renewing = threading.Lock()
        logging.getLogger("httpx2").addFilter(_has_no_secret)

    def call(self, path: str, **body: object) -> dict[str, Any]:
        """Raises `WeChatError` for any `errcode` but 0."""
        token = self._access_token()
        try:
            return self._request("POST", path, {"access_token": token}, body)
        except WeChatError as error:
            if error.code not in _STALE_TOKEN:
                raise
        return self._request("POST", path, {"access_token": self._access_token(stale=token)}, body)

    def media(self, media_id: str, most_bytes: int) -> bytes:
        params = {"access_token": self._access_token(), "media_id": media_id}
        return download(f"{self._url}/media/get", most_bytes, params)

    def _access_token(self, *, stale: str | None = None) -> str:
        with self._renewing:
            if self._token == stale or time.monotonic() >= self._token_until:
                if not self._credentials["corpsecret"]:
                    raise RetryLater("wechat.secret is not set")
                answer = self._request("GET", "gettoken", self._credentials)
                self._token = answer["access_token"]
                self._token_until = time.monotonic() + answer["expires_in"] - _RENEW_EARLY_SECONDS
            return self._token

    def _request(self, method: str, path: str, params: dict[str, str], body: object = None) -> dict[str, Any]:
        response = client().request(method, f"{self._url}/{path}", params=params, json=body)
        check_status(response)
        answer: dict[str, Any] = response.json()
        if answer.get("errcode"):
            raise WeChatError(answer["errcode"])
        return answer
