"""The decorator."""

import asyncio
import concurrent.futures
import functools
import inspect
import threading
import uuid
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, cast, overload

from ._call import Call
from ._client import Client
from ._signature import Signature, as_json

_DEFAULT_TOPIC = "app"

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")


@overload
def guard(function: Function, /) -> Function: ...


@overload
def guard(
    *,
    name: str | None = None,
    topic: str = _DEFAULT_TOPIC,
    server: str = "",
    schema: Mapping[str, Any] | None = None,
    call_id: Callable[..., str] | None = None,
    unseen: Collection[str] = (),
    url: str | None = None,
    token: str | None = None,
) -> Callable[[Function], Function]: ...


def guard(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    topic: str = _DEFAULT_TOPIC,
    server: str = "",
    schema: Mapping[str, Any] | None = None,
    call_id: Callable[..., str] | None = None,
    unseen: Collection[str] = (),
    url: str | None = None,
    token: str | None = None,
) -> Function | Callable[[Function], Function]:
    """Put a plain or async function behind the gate.

    The rules pass, deny or hold each call, and hold one that none matches. A held call waits for its
    verdict, and runs once with the reviewer's edits. Otherwise it raises NotRunError.

    name, server: what a rule's `tool` and `server` match. The name defaults to the function's.
    topic: the scope of the calls, which the token must cover.
    schema: a JSON Schema that an edit must meet. By default it comes from the type hints.
    call_id: takes the function's arguments and names the call. A held call with the same id and arguments is
        the same call, in any process: it goes on waiting, or returns what it returned the first time.
        A call without one is withdrawn if its wait is interrupted or cancelled.
    unseen: parameters, such as a connection, that are passed on without being shown. All others must be JSON.
    url, token: they default to COUNTERSIGN_URL and COUNTERSIGN_TOKEN. A url needs its own token.
    """

    def decorate(tool: Function) -> Function:
        if inspect.isgeneratorfunction(tool) or inspect.isasyncgenfunction(tool):
            raise TypeError("a generator does its work after it returns, so its outcome cannot be recorded")
        signature = Signature(tool, unseen)
        names = {"topic": topic, "server": server, "tool": name or tool.__name__}

        def prepare(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Call, Callable[[dict[str, Any]], Any]]:
            bound = signature.bind(args, kwargs)
            shown = signature.shown(bound)
            attempt = {
                **names,
                "arguments": shown,
                "schema": signature.schema(shown) if schema is None else dict(schema),
                "call_id": call_id(*args, **kwargs) if call_id else str(uuid.uuid4()),
            }

            def make(approved: dict[str, Any]) -> Any:
                final = signature.approved(bound, approved)
                return tool(*final.args, **final.kwargs)

            return Call(Client(url, token), attempt, named=call_id is not None), make

        def plain(*args: Any, **kwargs: Any) -> Any:
            return _run(*prepare(args, kwargs))

        async def awaited(*args: Any, **kwargs: Any) -> Any:
            return await _run_async(*prepare(args, kwargs))

        return cast(Function, functools.wraps(tool)(awaited if inspect.iscoroutinefunction(tool) else plain))

    return decorate if function is None else decorate(function)


def _run(call: Call, make: Callable[[dict[str, Any]], Any]) -> Any:
    try:
        while not call.advance():
            pass
    except KeyboardInterrupt:
        call.give_up()
        raise
    if call.approved is None:
        return call.earlier_result()
    try:
        returned = make(call.approved)
    except BaseException as error:
        call.report_error(error)
        raise
    call.report_result(returned)
    return returned


async def _run_async(call: Call, make: Callable[[dict[str, Any]], Any]) -> Any:
    try:
        while not await _aside(call.advance):
            pass
    except asyncio.CancelledError:
        await _aside(call.give_up)
        raise
    if call.approved is None:
        return call.earlier_result()
    try:
        returned = await make(call.approved)
    except BaseException as error:
        await _aside(functools.partial(call.report_error, error))
        raise
    await _aside(functools.partial(call.report_result, returned))
    return returned


def _aside(work: Callable[[], Result]) -> asyncio.Future[Result]:
    """Do blocking work on a thread of its own. Long waits would fill the loop's pool, and hold up its exit."""
    future: concurrent.futures.Future[Result] = concurrent.futures.Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)


@dataclass(frozen=True)
class Ruling:
    """What the rules make of a call. `rule` is empty if none matches."""

    effect: Literal["allow", "ask", "deny"]
    rule: str
    reason: str


def check(
    tool: str,
    arguments: Mapping[str, Any],
    *,
    topic: str = _DEFAULT_TOPIC,
    server: str = "",
    url: str | None = None,
    token: str | None = None,
) -> Ruling:
    """Say what the rules make of a call, grants aside. It records nothing."""
    shown = {name: as_json(name, value) for name, value in arguments.items()}
    body = {"topic": topic, "server": server, "tool": tool, "arguments": shown}
    answer = Client(url, token).request("/v1/check", "effect", body)
    return Ruling(answer["effect"], answer["rule"], answer["reason"])
