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
from asc.corpus.words import Words, respelt, without_marks
from asc.errors import AscError, CorpusError, setting, suggestion
from asc.files import clean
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
    if not names:
        chosen = counts.filter(pl.col("clauses") >= min_clauses)["verb"]
        if rare := len(counts) - len(chosen):
            limit = setting("min_clauses")
            log.info("Left out %s with fewer than %d clauses (%s).", counted(rare, "verb"), min_clauses, limit)
        return chosen
    known = set(counts["verb"].cast(pl.String))
    names = as_in_corpus(names, counts, corpus.rules)
    absent = [name for name in names if name not in known]
    # A long list is bound to have absent verbs, and is not worth another look at the corpus.
    by_form = verbs_by_form(corpus) if absent and len(names) <= LISTED else {}
    notes = [_absence(name, by_form.get(name), known) for name in absent[:LISTED]]
    if len(absent) > LISTED:
        notes.append(f"Also absent: {', '.join(absent[LISTED:])}.")
    if len(absent) == len(names):
        raise AscError("\n".join(notes))
    if notes:
        log.warning("\n".join(notes))
    return counts["verb"].filter(counts["verb"].cast(pl.String).is_in(names))


def _absence(name: str, lemma: str | None, known: set[str]) -> str:
    verb, _, _ = name.rpartition(" ")
    if verb in known and lemma not in known:
        return f"'{name}' is no verb or expression of its own in this corpus. Look among the patterns of '{verb}'."
    hint = f" The corpus has it as a form of '{lemma}'." if lemma in known else suggestion(name, known)
    return f"The verb '{name}' is absent, or only in forms that are left out.{hint}"


def _no_verbs(corpus: Corpus) -> CorpusError:
    """Say why the corpus gave no clause, and which bundled rules would do better."""
    name = corpus.rules.name
    tags: Counter[str] = Counter()
    with closing(corpus.map(_tags, "Looking at the tags", check=False)) as shards:
        for has_verbs, own_tags in shards:
            if has_verbs:
                return CorpusError(
                    f"The rules '{name}' leave out every verb in this corpus, as a form that changes valency."
                )
            tags.update(own_tags)
            if tags.total() > ENOUGH_WORDS:
                break
    commonest = sorted(tags, key=lambda tag: (-tags[tag], tag))[:LISTED_TAGS]
    return CorpusError(
        f"No word is a verb under the rules '{name}'. The corpus has the tags {', '.join(commonest)}. "
        + tag_advice(commonest)
    )


def _tags(words: Words) -> tuple[bool, dict[str, int]]:
    """Return whether a shard has verbs, and how often it has each tag."""
    return len(predicate_rows(words)) > 0, dict(words["upos"].texts().value_counts().iter_rows())
