"""What each page of the section is asked, as its address has it.

A page's lines, plot and download have the same address under another path, so they come from the same table.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import polars as pl
from flask import request, url_for

from asc.comparing.sides import Sides, two_sides
from asc.constructions.selection import uses_by_pos, verb_names
from asc.constructions.table.clause_table import ClauseTable
from asc.defaults import SAMPLE
from asc.files import clean
from asc.web.comparing import answers
from asc.web.comparing.answers import Answer, Answers
from asc.web.jobs import Job
from asc.web.pages import PATIENCE, url_query
from asc.web.sentences import second_corpus
from asc.web.word_classes import in_address, is_about, page_pos, word_class
from asc.web.workbench import Settings, workbench

MAX_TYPED = 300
MAX_SAMPLE = 10**9
MAX_TITLE = 100
# A semicolon parts two conditions only before a key, since a value may have one.
BEFORE_CONDITION = re.compile(r";\s*(?=[^=;]+=)")
# It stands for the second corpus, since no address may name a file.
OTHER = "other"
# The part of speech of a form in which none has been chosen.
ANY_POS = "any"
EVERY_ROW = pl.lit(True)


class Question(NamedTuple):
    """The `fields` of the address decide the `work`. The page shows one `table` of it, and of that the rows `shown`."""

    view: str
    fields: dict[str, object]
    title: str
    work: Callable[[], Answers]
    table: str
    shown: pl.Expr = EVERY_ROW

    def url(self, endpoint: str = "", **more: object) -> str:
        """Return the address of its page, or of its lines, plot or download."""
        own = {"view": self.view} if endpoint else {}
        fields = own | self.fields | {"pos": in_address(page_pos())} | more
        return url_for(f"comparing.{endpoint or self.view}", pos=None) + url_query(fields)

    def job(self) -> Job[Answers]:
        """Return its job, having started it if need be, and waited a little."""

        def stages() -> Iterator[Answers]:
            yield self.work()

        title = f"{self.title[:MAX_TITLE]} ({word_class()}s)"
        job = workbench().jobs.get(self.url(), title, self.url(), stages)
        job.wait(PATIENCE)
        return job

    def answer(self, job: Job[Answers]) -> Answer | None:
        return job.results[0][self.table] if job.results else None


def typed(name: str) -> str:
    return clean(request.args.get(name, ""))[:MAX_TYPED]


def is_against_other() -> bool:
    return OTHER in _conditions("b")


def _conditions(side: str) -> list[str]:
    return [one.strip() for one in BEFORE_CONDITION.split(typed(side)) if one.strip()]


def corpora() -> Question | None:
    """Sides `a` and `b` are conditions on metadata. Side B is in the second corpus if it starts with OTHER."""
    a = typed("a")
    b = typed("b")
    if not a and not b:
        return None
    corpus = workbench().corpus.with_pos(page_pos())
    other = second_corpus() if is_against_other() else None
    where_a = _conditions("a")
    where_b = [one for one in _conditions("b") if one != OTHER]
    settings = _settings()

    def work() -> Answers:
        return answers.corpora(Sides(*two_sides(corpus, other, where_a, where_b)), settings)

    fields: dict[str, object] = {"a": a, "b": b}
    title = f"{a or 'The rest'} against {b or 'the rest'}"
    if other:
        title = f"{a or 'This corpus'} against {'; '.join(['the second corpus', *where_b])}"
    if typed("show") == "schematic":
        return Question("corpora", fields, title, work, "schematic")
    return Question("corpora", fields, title, work, "comparison", _of_verb(typed("verb")))


def _of_verb(verb: str) -> pl.Expr:
    """A verb comes with its expressions, as "take" does with "take part"."""
    if not verb:
        return EVERY_ROW
    padded = pl.format(" {} ", pl.col("verb").str.to_lowercase())
    return padded.str.contains(f" {verb.lower()} ", literal=True)


def words() -> Question | None:
    """One word gives its most similar words. Two are contrasted by their constructions, or in the slot to `show`."""
    first = typed("first")
    second = typed("second")
    if not first and not second:
        return None
    is_about(_pos_of(first or second))
    if not first or not second:
        word = first or second
        work = partial(answers.similar, _table(), word, _settings())
        return Question("words", {"first": word}, f"Words like “{word}”", work, "similar")
    work = partial(answers.contrast, _table(), first, second, _settings())
    title = f"“{first}” against “{second}”"
    return Question(
        "words", {"first": first, "second": second}, title, work, "contrast", pl.col("slot") == typed("show")
    )


def _pos_of(word: str) -> str:
    """Return the part of speech that was chosen if the word has it, or else the one that it mostly is."""
    corpus = workbench().corpus
    (lemma,) = verb_names([word], corpus.rules)
    uses = uses_by_pos(corpus, [lemma])[lemma]
    if typed("pos") != ANY_POS and page_pos() in uses:
        return page_pos()
    return next(iter(uses), page_pos())


def alternations() -> Question:
    first = typed("first")
    second = typed("second")
    if not first and not second:
        return Question("alternations", {}, "Alternations", partial(answers.pairs, _table(), _settings()), "pairs")
    work = partial(answers.alternation, _table(), first, second, _settings())
    shown = {"both": pl.col("both"), "regular": pl.col("is_regular")}.get(typed("show"), EVERY_ROW)
    fields: dict[str, object] = {"first": first, "second": second}
    return Question("alternations", fields, f"{first} or {second}", work, "alternation", shown)


def productivity() -> Question:
    """With a construction to `show`, the page lists that one's verbs."""
    sample = min(request.args.get("sample", SAMPLE, type=int) or SAMPLE, MAX_SAMPLE)
    work = partial(answers.productivity, _table(), sample, _settings())
    question = Question("productivity", {"sample": sample}, "Productivity", work, "productivity")
    if construction := typed("show"):
        return question._replace(table="types", shown=pl.col("construction") == construction)
    return question


VIEWS: dict[str, Callable[[], Question | None]] = {
    view.__name__: view for view in (corpora, words, alternations, productivity)
}


def _table() -> ClauseTable:
    return workbench().counter.of(page_pos()).table


def _settings() -> Settings:
    return workbench().settings(page_pos())
