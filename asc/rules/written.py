"""The values of a rules file, each with the file and the key under which it was written.

Once files are merged and names are spelt out, the fifth condition of `verbs.skip` may be the first that `my.toml`
added. A message about it must then say `my.toml, key 'verbs.skip.add[1]'`, so every value remembers its origin.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from asc.errors import RulesError
from asc.rules.findings import Key, message


class Written(NamedTuple):
    """A table or a list of further `Written` values, or a plain value."""

    value: Any
    path: Path
    key: Key = ()

    @classmethod
    def of(cls, value: Any, path: Path, key: Key = ()) -> "Written":
        """Return what TOML gave, with the origin of every part."""
        if isinstance(value, dict):
            value = {name: cls.of(one, path, (*key, name)) for name, one in value.items()}
        elif isinstance(value, list):
            value = [cls.of(one, path, (*key, at)) for at, one in enumerate(value)]
        return cls(value, path, key)

    @property
    def is_table(self) -> bool:
        return isinstance(self.value, dict)

    def holding(self, value: Any) -> "Written":
        """Return another value with the same origin."""
        return Written(value, self.path, self.key)

    def plain(self) -> Any:
        """Return the value as TOML would give it."""
        if isinstance(self.value, dict):
            return {name: one.plain() for name, one in self.value.items()}
        if isinstance(self.value, list):
            return [one.plain() for one in self.value]
        return self.value

    def members(self) -> list["Written"]:
        """Return the members of a list. A list of one may be written without its brackets."""
        if isinstance(self.value, list):
            return self.value
        return [Written(self.value, self.path, (*self.key, 0))]

    def along(self, key: Key) -> Iterator["Written"]:
        """Yield what stands under each part of a key in turn, for as long as there is something."""
        here = self
        for part in key:
            if isinstance(part, int) and part < len(here.members()):
                here = here.members()[part]
            elif here.is_table and part in here.value:
                inner = here.value[part]
                # The top of merged rules has tables that were written in an overlay: nouns.slots.
                here = Written(inner.value, inner.path, (*here.key, part)) if here.key else inner
            else:
                return
            yield here

    def at(self, key: Key) -> "Written | None":
        """Return what stands under a key, if anything does."""
        steps = [self, *self.along(key)]
        return steps[-1] if len(steps) > len(key) else None

    def table_at(self, key: Key) -> dict[str, "Written"]:
        """Return the entries of the table under a key, or none if no table is there."""
        found = self.at(key)
        return found.value if found and found.is_table else {}

    def mistake(self, text: str) -> RulesError:
        """Return an error that names this value's file and key."""
        return RulesError(message(self.path, self.key, text))
