"""Requests to the server."""

import http.client
import json
import os
import re
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from typing import Any

_ANSWER_WITHIN = 45
_LARGEST_ANSWER = 32 << 20


class CountersignError(Exception):
    """The server refused a request, or did not answer it. No tool has run because of that request.

    `code` is one of the HTTP API's, such as "forbidden" or "unavailable".
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return ": ".join(self.args)

    @property
    def transient(self) -> bool:
        """Whether another try may not meet this error."""
        return self.code in ("unavailable", "rate_limited")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would take the token along."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


@dataclass(frozen=True)
class Client:
    url: str | None
    token: str | None = field(repr=False)

    def request(self, path: str, expected: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        """Send one request, which is a POST if it has a body. The answer must have the member `expected`."""
        url, token = self._settings()
        data = None if body is None else json.dumps(body, allow_nan=False).encode()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        try:
            status, text = _exchange(urllib.request.Request(url + path, data, headers))
        except (OSError, http.client.HTTPException) as error:
            raise CountersignError("unavailable", f"{url} did not answer; check that the server is running") from error
        try:
            answer = json.loads(text)
        except ValueError:
            answer = None
        if isinstance(answer, dict):
            if status == 200 and expected in answer:
                return answer
            if isinstance(answer.get("code"), str) and isinstance(answer.get("detail"), str):
                raise CountersignError(answer["code"], answer["detail"])
        raise CountersignError("unavailable", f"{url} gave an answer that is not Countersign's (HTTP {status})")

    def _settings(self) -> tuple[str, str]:
        url, token = self.url, self.token
        if url is None:
            # The environment's token belongs to the environment's server.
            url, token = os.environ.get("COUNTERSIGN_URL", ""), token or os.environ.get("COUNTERSIGN_TOKEN")
        if not re.fullmatch(r"https?://[^@?#]+", url):
            raise CountersignError(
                "invalid_argument", "set COUNTERSIGN_URL, or url, to the address of countersign serve"
            )
        if not token or not re.fullmatch(r"[!-~]+", token):
            raise CountersignError(
                "unauthenticated", "set COUNTERSIGN_TOKEN, or token, to one from countersign user add"
            )
        return url.rstrip("/"), token


def _exchange(request: urllib.request.Request) -> tuple[int, bytes]:
    try:
        with urllib.request.build_opener(_NoRedirects).open(request, timeout=_ANSWER_WITHIN) as response:
            return response.status, response.read(_LARGEST_ANSWER)
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code, refusal.read(_LARGEST_ANSWER)
