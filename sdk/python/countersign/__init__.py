"""Put a human's decision between an agent and a tool call that matters."""

from ._call import NotRunError
from ._client import CountersignError
from ._guard import Ruling, check, guard

__all__ = ["CountersignError", "NotRunError", "Ruling", "check", "guard"]
