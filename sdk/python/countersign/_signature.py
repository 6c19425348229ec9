"""A function's parameters as the JSON that a reviewer sees and edits."""

import inspect
import math
import types
import typing
from collections.abc import Callable, Collection
from typing import Any

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_EMPTY = inspect.Parameter.empty


class Signature:
    def __init__(self, function: Callable[..., Any], unseen: Collection[str]) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        names = list(self._signature.parameters)
        if unknown := set(unseen) - set(names):
            raise TypeError(f"unseen names {sorted(unknown)}, which are not among the parameters {names}")
        self._unseen = {*unseen, *({"self", "cls"} & set(names[:1]))}

    def bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> inspect.BoundArguments:
        """Name the arguments. Defaults are filled in, since they are part of what would run."""
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return bound

    def shown(self, bound: inspect.BoundArguments) -> dict[str, Any]:
        return {name: as_json(name, value) for name, value in bound.arguments.items() if name not in self._unseen}

    def approved(self, bound: inspect.BoundArguments, shown: dict[str, Any]) -> inspect.BoundArguments:
        """Put what the reviewer approved in the place of what was asked."""
        if shown.keys() != bound.arguments.keys() - self._unseen:
            raise TypeError(f"an edit left the arguments {sorted(shown)}, which do not fit, so the tool has not run")
        bound.arguments.update(shown)
        return bound

    def schema(self, shown: dict[str, Any]) -> dict[str, Any]:
        """Describe the parameters by their type hints, as far as JSON has such types."""
        try:
            hints = typing.get_type_hints(self._function)
        except (NameError, TypeError):  # a name that only type checkers see
            hints = {}
        properties = {}
        for name, value in shown.items():
            parameter = self._signature.parameters[name]
            described = _schema_of(hints.get(name, _EMPTY))
            if parameter.kind is parameter.VAR_POSITIONAL:
                described = {"type": "array", "items": described}
            elif parameter.kind is parameter.VAR_KEYWORD:
                described = {"type": "object", "additionalProperties": described}
            elif value is None and described:  # as in `note: str = None`
                described = {"anyOf": [described, {"type": "null"}]}
            properties[name] = described
        return {"type": "object", "properties": properties, "required": list(shown), "additionalProperties": False}


def as_json(name: str, value: Any) -> Any:
    """Copy an argument. One that JSON would change is refused, since what runs must be what was shown."""
    if type(value) in _JSON_TYPES and (type(value) is not float or math.isfinite(value)):
        return value
    if type(value) in (list, tuple):
        return [as_json(name, element) for element in value]
    if type(value) is dict and all(type(key) is str for key in value):
        return {key: as_json(name, member) for key, member in value.items()}
    raise TypeError(
        f"the argument {name} holds a {type(value).__name__} that is not JSON; convert it, or name it in unseen"
    )


def _schema_of(hint: Any) -> dict[str, Any]:
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is typing.Literal and all(type(choice) in _JSON_TYPES for choice in parts):
        return {"enum": list(parts)}
    if origin is typing.Union or origin is types.UnionType:
        return {"anyOf": [_schema_of(part) for part in parts]}
    if origin is list:
        return {"type": "array", "items": _schema_of(parts[0] if parts else _EMPTY)}
    if origin is dict:
        return {"type": "object", "additionalProperties": _schema_of(parts[-1] if parts else _EMPTY)}
    return {"type": _JSON_TYPES[origin]} if isinstance(origin, type) and origin in _JSON_TYPES else {}
