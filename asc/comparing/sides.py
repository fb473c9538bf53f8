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
from asc.constructions.table.shard_clauses import ShardClauses
from asc.constructions.typology.same_slots import with_same_slots
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import sum_tables
from asc.corpus.language import NO_EVIDENCE, Chosen
from asc.corpus.sources import CorpusSource
from asc.corpus.subcorpus import Limit, Where, parse_limits
from asc.errors import AscError, command_advice, setting
from asc.parts_of_speech import with_article
from asc.progress import counted, first_few, log


def two_sides(
    corpus: Corpus, other: "Corpus | CorpusSource | None", where_a: Where | None, where_b: Where | None
) -> tuple[Corpus, Corpus]:
    """Return two corpora, or two parts of one. If only one part is chosen, the other is the rest."""
    limits_a = parse_limits(where_a)
    limits_b = parse_limits(where_b)
    if other is None:
        if not limits_a and not limits_b:
            both = f"{setting('where_a')} and {setting('where_b')}"
            advice = command_advice(" `asc info` lists its metadata.")
            raise AscError(f"Give two corpora, or choose two parts of one with {both}.{advice}")
        return corpus.limited(limits_a or _rest(limits_b, "A")), corpus.limited(limits_b or _rest(limits_a, "B"))
    if not isinstance(other, Corpus):
        other = corpus.with_source(other)
    a = _with_rules_of(other, corpus)
    b = _with_rules_of(corpus, other).with_pos(corpus.pos)
    return a.limited(limits_a), b.limited(limits_b)


def _rest(limits: tuple[Limit, ...], side: str) -> tuple[Limit, ...]:
    return tuple(limit._replace(excluded_from=side) for limit in limits)


def _with_rules_of(lender: Corpus, corpus: Corpus) -> Corpus:
    """A corpus that is too small to show its language is taken to be in that of the other."""
    if corpus.language_evidence != NO_EVIDENCE or lender.language_evidence == NO_EVIDENCE:
        return corpus
    return corpus.under(Chosen(lender.rules, lender.language, "the other corpus"))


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

    def warn_of_overlap(self) -> None:
        """Say how many sentences two parts of one corpus both have. Their clauses tell, with no further reading."""
        a = self.a.corpus
        b = self.b.corpus
        is_one_corpus = a.sources == b.sources and a.shard_bytes == b.shard_bytes
        if not is_one_corpus or any(limit.excluded_from for limit in a.limits + b.limits):
            return

        def count(shard: ShardClauses) -> int:
            in_a = shard.reading.clauses["sentence"].unique()
            in_b = self.b.shard(shard.number).reading.clauses["sentence"]
            return int(in_a.is_in(in_b.implode()).sum())

        if shared := sum(self.a.map(count, "Looking for shared sentences")):
            sentences = f"{counted(shared, 'sentence')} with {with_article(a.pos)}"
            log.warning("Both sides have the same %s, which makes them look more alike.", sentences)


def _name(corpus: Corpus, other: Corpus) -> str:
    """Return what tells one side from the other: its files, its limits, or both."""
    if any(limit.excluded_from for limit in corpus.limits):
        return "the rest"
    files = sorted(corpus.file_names) if corpus.file_names != other.file_names else []
    limits = [limit for limit in corpus.limits if limit not in other.limits]
    return first_few([*files, *limits] or corpus.limits or sorted(corpus.file_names), 2) or "all"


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
