"""Which verbs a result covers: those asked for by name, or all that are frequent enough."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import closing

import polars as pl

from asc.constructions.predicates import LOWER, as_headword, predicate_rows
from asc.corpus.column import VALUE
from asc.corpus.corpus import Corpus
from asc.corpus.formats.fitness import tag_advice
from asc.corpus.summary import lemma_counts
from asc.corpus.words import Words, respelt, without_marks
from asc.errors import AscError, CorpusError, setting, suggestion
from asc.files import clean
from asc.parts_of_speech import PARTS_OF_SPEECH, pos_name, read_pos, unit_of, with_article
from asc.progress import counted, log
from asc.rules import Rules

LISTED = 15
LISTED_TAGS = 25
ENOUGH_WORDS = 100_000


def verb_names(typed: Iterable[str], rules: Rules) -> list[str]:
    """Return verbs as a user typed them, spelt as results spell them."""
    names = pl.DataFrame({"value": [clean(name).lower() for name in typed]}, {"value": pl.String})
    headwords = as_headword(without_marks(VALUE, rules), rules)
    return names.select(headwords.unique(maintain_order=True)).to_series().to_list()


def as_known(names: Iterable[str], known: Iterable[str]) -> list[str]:
    """Return each name as the known one that has its words: "kinni pidama" is "pidama kinni", if only that is known."""
    known = set(known)
    by_words = {_words_of(name): name for name in sorted(known) if " " in name}
    return [name if name in known else by_words.get(_words_of(name), name) for name in names]


def as_in_corpus(names: Iterable[str], verbs: pl.DataFrame, rules: Rules) -> list[str]:
    """Return names as a corpus spells them, given verb and clauses: "uideo" for "video", and "قَال" for "قال".

    Of several verbs that are alike, the commonest is meant.
    """
    known = verbs.select(pl.col("verb").cast(pl.String), "clauses").sort("clauses", "verb")["verb"].to_list()
    names = as_known(names, known)
    if not rules.labels.alike:
        return names
    commonest = dict(zip(loosely(known, rules), known, strict=True))
    pairs = zip(names, loosely(names, rules), strict=True)
    exact = set(known)
    return [name if name in exact else commonest.get(loose, name) for name, loose in pairs]


def loosely(words: list[str], rules: Rules) -> list[str]:
    """Return words without the differences that people do not keep to in typing."""
    table = pl.DataFrame({"value": words}, {"value": pl.String})
    return table.select(respelt(VALUE, rules.labels.alike)).to_series().to_list()


def verbs_by_form(corpus: Corpus) -> dict[str, str]:
    """Return the verb forms of a corpus's first shards, each with its commonest verb: 為る for する."""
    tables = []
    seen = 0
    with closing(corpus.map(_forms, "Looking at the verbs' forms", check=False)) as shards:
        for size, forms in shards:
            tables.append(forms)
            seen += size
            if seen > ENOUGH_WORDS:
                break
    counts = pl.concat(tables).group_by("form", "verb").len().sort("len", "verb")
    return dict(counts.select("form", "verb").rows())


def _forms(words: Words) -> tuple[int, pl.DataFrame]:
    rows = predicate_rows(words)
    forms = words.at("form", rows).map(LOWER).texts()
    verbs = words.at("lemma", rows).map(as_headword(LOWER, words.rules)).texts()
    return len(words), pl.DataFrame({"form": forms, "verb": verbs})


def _words_of(name: str) -> tuple[str, ...]:
    """Word lists also write "bát se" as "bát_se", "bát-se" or "bát (se)"."""
    return tuple(sorted(re.findall(r"[^\s_,()-]+", name)))


def choose_verbs(corpus: Corpus, counts: pl.DataFrame, asked: Iterable[str], min_clauses: int) -> pl.Series:
    """Return the verbs to show, given verb and clauses for all, and say which were left out or are absent."""
    if counts.is_empty():
        raise _no_verbs(corpus)
    names = verb_names(asked, corpus.rules)
    kind = pos_name(corpus.pos)
    if not names:
        chosen = counts.filter(pl.col("clauses") >= min_clauses)["verb"]
        if rare := len(counts) - len(chosen):
            limit = setting("min_clauses")
            enough = counted(min_clauses, unit_of(corpus.pos))
            log.info("Left out %s with fewer than %s (%s).", counted(rare, kind), enough, limit)
        return chosen
    known = set(counts["verb"].cast(pl.String))
    names = as_in_corpus(names, counts, corpus.rules)
    absent = [name for name in names if name not in known]
    # A long list is bound to have absent verbs, and is not worth another look at the corpus.
    is_short = absent and len(names) <= LISTED
    by_form = verbs_by_form(corpus) if is_short else {}
    uses = uses_by_pos(corpus, absent) if is_short else {}
    notes = [_absence(name, by_form.get(name), known, uses.get(name, {}), corpus.pos) for name in absent[:LISTED]]
    if len(absent) > LISTED:
        notes.append(f"Also absent: {', '.join(absent[LISTED:])}.")
    if len(absent) == len(names):
        raise AscError("\n".join(notes))
    if notes:
        log.warning("\n".join(notes))
    return counts["verb"].filter(counts["verb"].cast(pl.String).is_in(names))


def with_pos_column(table: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Return a table that starts with `verb`, with that word's part of speech beside it."""
    return table.select("verb", pl.lit(rules.pos).alias("pos"), pl.exclude("verb"))


def pos_of_rows(table: pl.DataFrame, default: str) -> pl.Series:
    """Return the part of speech that its column `pos` gives each row of a user's table, or else the default."""
    typed = table["pos"] if "pos" in table.columns else [""] * len(table)
    return pl.Series("pos", [read_pos(cell) or default for cell in typed], dtype=pl.String)


def rows_of_pos(table: pl.DataFrame, pos: str) -> pl.DataFrame:
    """Return a user's table without the rows that its column `pos`, if it has one, gives another part of speech."""
    own = table.filter(pos_of_rows(table, pos) == pos)
    if len(own) < len(table):
        log.info("Left out %s of other parts of speech than %s.", counted(len(table) - len(own), "row"), pos)
    return own


def uses_by_pos(corpus: Corpus, lemmas: list[str]) -> dict[str, dict[str, int]]:
    """Return how often each of these lemmas is a verb, an adjective or a noun, the commonest first."""
    counts = lemma_counts(corpus).filter(pl.col("lemma").is_in(lemmas))
    uses = counts.unpivot(list(PARTS_OF_SPEECH), index="lemma").filter(pl.col("value") > 0)
    uses = uses.sort("value", descending=True, maintain_order=True)
    return {lemma: dict(uses.filter(lemma=lemma).select("variable", "value").rows()) for lemma in lemmas}


def other_uses(uses: dict[str, int], pos: str) -> str:
    """Return "a noun 12 times (--pos noun)" for each part of speech of a word but this one."""
    others = [(other, counted(count, "time")) for other, count in uses.items() if other != pos]
    return " and as ".join(f"{with_article(other)} {times} ({setting('pos', other)})" for other, times in others)


def _absence(name: str, lemma: str | None, known: set[str], uses: dict[str, int], pos: str) -> str:
    verb, _, _ = name.rpartition(" ")
    if verb in known and lemma not in known:
        return f"'{name}' is no word or expression of its own in this corpus. Look among the patterns of '{verb}'."
    hints = [f" The corpus has it as a form of '{lemma}'."] if lemma in known else []
    if others := other_uses(uses, pos):
        hints.append(f" The corpus has it as {others}.")
    hint = "".join(hints) or suggestion(name, known)
    return f"The {pos_name(pos)} '{name}' is absent, or only in forms that are left out.{hint}"


def _no_verbs(corpus: Corpus) -> CorpusError:
    """Say why the corpus gave no clause, and which bundled rules would do better."""
    name = corpus.rules.name
    tags: Counter[str] = Counter()
    with closing(corpus.map(_tags, "Looking at the tags", check=False)) as shards:
        for has_verbs, own_tags in shards:
            if has_verbs:
                return CorpusError(
                    f"The rules '{name}' leave out every {pos_name(corpus.pos)} in this corpus, "
                    "as a form that changes valency."
                )
            tags.update(own_tags)
            if tags.total() > ENOUGH_WORDS:
                break
    commonest = sorted(tags, key=lambda tag: (-tags[tag], tag))[:LISTED_TAGS]
    return CorpusError(
        f"No word is {with_article(corpus.pos)} under the rules '{name}'. "
        f"The corpus has the tags {', '.join(commonest)}. {tag_advice(commonest)}"
    )


def _tags(words: Words) -> tuple[bool, dict[str, int]]:
    """Return whether a shard has verbs, and how often it has each tag."""
    return len(predicate_rows(words)) > 0, dict(words["upos"].texts().value_counts().iter_rows())
