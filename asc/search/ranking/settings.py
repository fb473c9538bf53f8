"""What a ranker compares, and how: the user's choices, checked and with the defaults filled in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from asc.defaults import RANKERS
from asc.errors import QueryError, setting
from asc.files import clean
from asc.search.plan import Query
from asc.semantics.resources import Resources

SIMILARITIES = ("lemma", "wordnet", "frames", "vectors", "syntax", "context")
WITHOUT_DEFAULT = ("wordnet", "frames")  # The similarities whose resource must be given.
ONLY_LEARNED = ("syntax", "context")


@dataclass(frozen=True)
class RankerSettings:
    """`slots` are the nodes of the query that are compared. Each resource that was given is among the similarities."""

    ranker: str
    slots: tuple[str, ...]
    similarities: tuple[str, ...]
    resources: Resources

    @classmethod
    def of(
        cls,
        query: Query,
        ranker: str = RANKERS[0],
        slots: Sequence[str] = (),
        similarities: Sequence[str] = (),
        resources: Resources | None = None,
    ) -> Self:
        if ranker not in RANKERS:
            raise QueryError(f"There is no ranker '{ranker}'. Use one of: {', '.join(RANKERS)}.")
        compared = compared_slots(query, slots)
        resources = resources or Resources()
        chosen = _among(similarities, SIMILARITIES, "similarity") or _usual_similarities(ranker, resources)
        for name in ONLY_LEARNED:
            if ranker == "centroid" and name in chosen:
                raise QueryError(
                    f"The centroid ranker compares only words. The similarity '{name}' is for the learned one."
                )
        _check_resources(chosen, resources)
        return cls(ranker, compared, chosen, resources)

    @property
    def embeds_lemmas(self) -> bool:
        """Whether the lemmas' vectors are to come from a model."""
        return "vectors" in self.similarities and self.resources.expects_encoder

    @property
    def reads_hits(self) -> bool:
        """Whether a model is to read the hits, for the lemmas' vectors or for those in context."""
        return self.ranker == "learned" and (self.embeds_lemmas or "context" in self.similarities)


def compared_slots(query: Query, slots: Sequence[str]) -> tuple[str, ...]:
    """Return the nodes that the user named, or else all of the query's."""
    if not query.slots:
        raise QueryError("The query has no node, so its hits have nothing to compare.")
    return _among(slots, query.nodes, "slot") or query.slots


def _usual_similarities(ranker: str, resources: Resources) -> tuple[str, ...]:
    """The learned ranker uses all that it can. The centroid one uses the resources that were given, or else vectors."""
    if ranker == "centroid":
        return tuple(resources.sources or ["vectors"])
    lacking = set(WITHOUT_DEFAULT) - set(resources.sources)
    if not resources.expects_encoder:
        lacking.add("context")
    return tuple(name for name in SIMILARITIES if name not in lacking)


def _check_resources(chosen: Sequence[str], resources: Resources) -> None:
    given = set(resources.sources)
    if "context" in chosen and resources.expects_encoder:
        given.discard("vectors")  # A model that was named is used for the context.
    elif "context" in chosen:
        resources.needed_encoder("Vectors in context")
    for name in SIMILARITIES:
        if name in given and name not in chosen:
            raise QueryError(f"The {name} would not be used. Add {setting('similarities', name)}, or leave it out.")
        if name in WITHOUT_DEFAULT and name in chosen and name not in given:
            raise QueryError(f"The similarity '{name}' needs {setting(name)}.")


def _among(texts: Sequence[str], known: Sequence[str], what: str) -> tuple[str, ...]:
    """Return the distinct names in texts such as "lemma, vectors". Each must be known."""
    names = []
    for name in map(clean, ",".join(texts).split(",")):
        if name and name not in known:
            raise QueryError(f"There is no {what} '{name}'. Use one or more of: {', '.join(known)}.")
        if name and name not in names:
            names.append(name)
    return tuple(names)
