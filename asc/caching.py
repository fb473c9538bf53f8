"""`cached_property` without Python 3.11's lock, which all instances share, so that two shards would take turns."""

import functools
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        def __init__(self, function: Any) -> None:
            super().__init__(function)
            self.lock = nullcontext()
