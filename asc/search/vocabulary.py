"""Noticing a slip in a search: an attribute, a metadata key or a tag that the corpus does not have."""

import re
from collections.abc import Iterable

from asc.corpus.subcorpus import no_such_key
from asc.corpus.words import Words
from asc.errors import QueryError, suggestion
from asc.progress import first_few, log
from asc.search.keys import Key
from asc.search.plan import Query
from asc.search.predicates import BUILT_IN, canonical, values_of

LISTED = 20


class Vocabulary:
    """The attributes and metadata keys that a search names and the corpus may not have, so that a slip is noticed."""

    def __init__(self, query: Query, keys: Iterable[Key] = ()) -> None:
        keys = [key for key in keys if not key.pattern]
        attributes = {*query.attributes, *(key.attribute for key in keys if key.node)}
        self.attributes = attributes - {*BUILT_IN, "id", "head", "phrase"}
        self.tags = query.tags
        self.metadata = {*query.metadata_keys, *(key.attribute for key in keys if not key.node)} - {"file", "sent_id"}

    def seen(self, words: Words, matched: bool) -> set[str]:
        """Return the names that a shard has, as far as they are needed: `Case`, `meta.genre` or `upos=NOUN`.

        Tags matter only where nothing has `matched`.
        """
        names = {f"meta.{key}" for key in words.metadata.keys()} if self.metadata else set()  # noqa: SIM118
        for column in ("feats", "misc"):
            if not self.attributes <= names:
                names |= set(
                    words[column].values.str.extract_all(r"[^|=]+=").explode().drop_nulls().unique().str.head(-1)
                )
        if matched:
            return names | {f"{name}={value}" for name, value in self.tags}
        tested = {name for name, _ in self.tags}
        return names | {f"{name}={value}" for name in tested for value in values_of(words, name).values.unique()[:2000]}

    def is_within(self, seen: set[str]) -> bool:
        return self.attributes | {f"meta.{key}" for key in self.metadata} <= seen

    def check(self, seen: set[str]) -> None:
        keys = {name.removeprefix("meta.") for name in seen if name.startswith("meta.")}
        for key in sorted(self.metadata - keys):
            hint = f" For a word's {key}, name its node, as in N.{key} or 1.{key}." * (canonical(key) in BUILT_IN)
            raise QueryError(no_such_key(key, keys) + hint)
        for name in sorted(self.attributes - seen):
            known = {
                *BUILT_IN,
                "word",
                "pos",
                "tag",
                *(one for one in seen if not one.startswith("meta.") and "=" not in one),
            }
            message = f"No word in the corpus has '{name}'.{suggestion(name, known) or suggestion(name.title(), known)}"
            # A real feature may just be one that this language lacks.
            if not re.match("[A-Z]", name):
                raise QueryError(message)
            log.warning(message)
        for name, value in sorted(self.tags):
            values = sorted(one.partition("=")[2] for one in seen if one.startswith(f"{name}=") and one[-1] != "=")
            if values and value not in values:
                some = f" It has: {first_few(values, LISTED)}."
                hint = suggestion(value, values) or suggestion(value.swapcase(), values) or some
                log.warning("No word in the corpus has the %s '%s'.%s", name, value, hint)
