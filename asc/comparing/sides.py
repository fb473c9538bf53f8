"""Two corpora that are analysed as one, and counted apart.

Analysed by itself, a small corpus has fewer arguments, expressions and pooled slots than a large one, since each needs
evidence. So the two sides of a comparison share one argument model and one inventory of frames.
"""

from pathlib import Path

from asc.caching import cached_property
from asc.constructions.arguments.model import Model, build_model
from asc.constructions.arguments.uses import UseCounts
from asc.constructions.refined.lexemes import Lexemes, find_lexemes
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.typology.same_slots import with_same_slots
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import sum_tables
from asc.corpus.sources import CorpusSource
from asc.corpus.subcorpus import Where, parse_limits
from asc.errors import AscError, setting
from asc.progress import first_few


def two_sides(
    corpus: Corpus, other: "Corpus | CorpusSource | None", where_a: Where | None, where_b: Where | None
) -> tuple[Corpus, Corpus]:
    """Return two corpora, or two parts of one. A part that is chosen by one key is set against the rest."""
    limits_a = parse_limits(where_a)
    limits_b = parse_limits(where_b)
    if other is None:
        other = corpus
        if len(limits_a) + len(limits_b) == 1:
            (limit,) = limits_a + limits_b
            limits_a = limits_a or (limit.opposite,)
            limits_b = limits_b or (limit.opposite,)
        if not limits_a or not limits_b:
            both = f"{setting('where_a')} and {setting('where_b')}"
            raise AscError(f"Give two corpora, or choose two parts of one with {both}. `asc info` lists its metadata.")
    elif not isinstance(other, Corpus):
        other = corpus.with_source(other)
    return corpus.limited(limits_a), other.with_pos(corpus.pos).limited(limits_b)


def check_same_rules(a: Corpus, b: Corpus) -> None:
    if a.rules != b.rules:
        raise AscError(
            f"One corpus is read with the rules '{a.rules.name}' and the other with '{b.rules.name}', so their "
            f"constructions cannot be compared. If they are in one language, name it with {setting('rules')}."
        )


class Sides:
    """`a` and `b` are clause tables. Their `frames` are those of both corpora together, and their clauses their own."""

    def __init__(self, a: Corpus, b: Corpus) -> None:
        check_same_rules(a, b)
        self.rules = a.rules
        self.a = _Side(a.for_revisiting(), self)
        self.b = _Side(b.for_revisiting(), self)
        self.files = [*a.files, *b.files]
        self.names = (_name(a, b), _name(b, a))

    @cached_property
    def counts(self) -> UseCounts:
        both = sum_tables([self.a.read_shards(), self.b.read_shards()])
        return with_same_slots(both, self.rules)

    @cached_property
    def model(self) -> Model:
        return build_model(self.counts, self.rules)

    @cached_property
    def lexemes(self) -> Lexemes:
        both = sum_tables([self.a.judge_shards(self.model), self.b.judge_shards(self.model)])
        return find_lexemes(both, self.counts, self.rules)


def _name(corpus: Corpus, other: Corpus) -> str:
    """Return what tells one side from the other: its files, its limits, or both."""
    files = sorted(corpus.file_names) if corpus.file_names != other.file_names else []
    limits = [limit for limit in corpus.limits if limit not in other.limits]
    return first_few([*files, *limits], 2) or "all"


class _Side(ClauseTable):
    def __init__(self, corpus: Corpus, sides: Sides) -> None:
        super().__init__(corpus)
        self._sides = sides

    @cached_property
    def counts(self) -> UseCounts:
        return self._sides.counts

    @cached_property
    def lexemes(self) -> Lexemes:
        return self._sides.lexemes

    def _kept_at(self, name: str) -> Path | None:
        """What an index keeps was judged by its own corpus alone."""
        return None
