"""One call of a tool. Its state is the server's, so any process can take it up again by its id and arguments."""

import contextlib
import json
import threading
import time
from datetime import datetime
from typing import Any

from ._client import Client, CountersignError

# Below the time after which proxies commonly end a quiet request.
_POLL_SECONDS = 25
_RETRY_SECONDS = 2
_LARGEST_RESULT = 4 << 20


class NotRunError(Exception):
    """A guarded function was not called. The message is written for a model, and has the reviewer's note.

    `state` is "denied", "rejected", "expired", "cancelled", "lapsed" or "stale" or, if the call was
    started before, "running", "succeeded", "failed" or "unknown". `item` is as in the HTTP API.
    """

    def __init__(self, message: str, state: str = "", item: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.state = state
        self.item = item


class Call:
    """Each method blocks for one or two requests, so that a coroutine can give up between them."""

    def __init__(self, client: Client, attempt: dict[str, Any], *, named: bool) -> None:
        self._client = client
        self._attempt = {**attempt, "start": True}
        self._named = named
        self._progress: dict[str, Any] = {}
        self._given_up = False
        self._attempting = threading.Lock()

    @property
    def _item(self) -> dict[str, Any]:
        return self._progress.get("item") or {}

    def advance(self) -> bool:
        """Take one step, and return whether the call may run or has ended.

        Once a call is held, the wait outlasts outages of the server for as long as the item could still run.
        """
        try:
            if self._may_have_moved():
                with self._attempting:
                    # A cancelled coroutine's thread goes on, and must not spend an approval that nobody will use.
                    if self._given_up:
                        return False
                    self._progress = self._client.request("/v1/guard", "state", self._attempt)
        except CountersignError as error:
            end = self._item.get("run_by") or self._item.get("expires_at")
            if not error.transient or not end or time.time() > datetime.fromisoformat(end[:19] + "+00:00").timestamp():
                raise
            time.sleep(_RETRY_SECONDS)
        return self._progress["state"] not in ("pending", "paused")

    def _may_have_moved(self) -> bool:
        if not self._progress:
            return True
        if self._progress["state"] == "paused":
            time.sleep(_RETRY_SECONDS)
            return not self._client.request("/v1/pause", "paused")["paused"]
        path = f"/v1/items/{self._item['id']}/wait?timeout_seconds={_POLL_SECONDS}"
        return not self._client.request(path, "timed_out")["timed_out"]

    @property
    def approved(self) -> dict[str, Any] | None:
        """The arguments with which the call must now be made, or None if it must not be."""
        return self._progress.get("arguments") if self._progress["state"] == "run" else None

    def earlier_result(self) -> Any:
        """Return what the call returned when it ran, or raise NotRunError."""
        state, message = self._progress["state"], self._progress["message"]
        if state == "succeeded":
            if self._item["result"] is not None:
                return self._item["result"].get("returned")
            message = f"{self._item['id']} has already run, and its result was not kept."
        raise NotRunError(message, state, self._item or None)

    def report_error(self, error: BaseException) -> None:
        """Record that the call raised. One that was cut short may have taken effect."""
        if isinstance(error, Exception) and not isinstance(error, TimeoutError):
            self._report("failed", {"error": repr(error)})
        else:
            self._report("unknown", {"reason": repr(error)})

    def report_result(self, returned: object) -> None:
        """Record what the call returned."""
        self._report("succeeded", {"returned": returned})

    def _report(self, outcome: str, result: dict[str, Any]) -> None:
        """The caller needs its result either way. Without a report, the outcome becomes unknown."""
        if not self._item:
            return
        body = {"topic": self._item["topic"], "outcome": outcome, "result": result if _storable(result) else None}
        for _ in range(3):
            try:
                self._client.request(f"/v1/guard/{self._item['id']}/finish", "item", body)
                return
            except CountersignError as error:
                if error.transient:
                    time.sleep(_RETRY_SECONDS)
                else:
                    body["result"] = None

    def give_up(self) -> None:
        """End the wait, and withdraw a call for which nobody can come back. If that fails, it expires instead."""
        with self._attempting:
            self._given_up = True
        if self._progress and self.approved is not None:
            self._report("failed", {"error": "the caller gave up before the tool started"})
        elif self._item and not self._named:
            with contextlib.suppress(CountersignError):
                self._client.request(f"/v1/items/{self._item['id']}/cancel", "item", {"topic": self._item["topic"]})


def _storable(result: dict[str, Any]) -> bool:
    try:
        return len(json.dumps(result, allow_nan=False)) <= _LARGEST_RESULT
    except (TypeError, ValueError, RecursionError):
        return False
