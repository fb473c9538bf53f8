"""What a lexicon remembers of where it came from: its corpus, and the rules that this was read with."""

import json
import os
import sqlite3
from collections.abc import Iterable
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from asc.corpus.corpus import Corpus
from asc.corpus.identity import find_sentences
from asc.corpus.language import UNDETERMINED, Chosen
from asc.corpus.language_signs import language_code
from asc.corpus.running_text import RunningText
from asc.corpus.words import Words
from asc.defaults import MIN_CLAUSES, THRESHOLD
from asc.errors import LexiconError, setting
from asc.files import StrPath, cache_folder, replacing
from asc.lexicon.language import common_language
from asc.lexicon.migration import stable_id
from asc.lexicon.storage import has_content, lexicon
from asc.parts_of_speech import DEFAULT_POS, PARTS_OF_SPEECH
from asc.rules import DEFAULT, Rules, bundled_rules, load_rules, rules_for
from asc.rules.reading import is_bundled

# Ids are hashes, so the first by id are from all through the lexicon.
SOME_OFFERS = "SELECT sent_id, original FROM examples WHERE id IN (SELECT example FROM offers) ORDER BY id LIMIT 30"


class Build(NamedTuple):
    """A build of one part of speech, or the addition of a named construction, whose `settings` have no threshold.

    The `signature` is a digest of the corpus's figures. `origin` has paths of this computer, and is never exported.
    """

    id: int
    asc_version: str
    corpus: list[str]
    rules: str
    language: str
    settings: dict[str, Any]
    signature: str
    origin: dict[str, Any]

    @property
    def has_all_verbs(self) -> bool:
        return "threshold" in self.settings

    @property
    def pos(self) -> str:
        return self.settings.get("pos", DEFAULT_POS)

    @property
    def has_types(self) -> bool:
        return self.settings.get("types", False)

    @property
    def threshold(self) -> float:
        return self.settings.get("threshold", THRESHOLD)

    @property
    def min_clauses(self) -> int:
        return self.settings.get("min_clauses", MIN_CLAUSES)

    def __str__(self) -> str:
        return f"{', '.join([*self.corpus[:3], *self.settings['where']])} with the rules '{self.rules}'"


def builds(database: sqlite3.Connection) -> list[Build]:
    rows = database.execute("SELECT * FROM builds ORDER BY id").fetchall()
    as_json = ("corpus", "settings", "origin")
    return [Build(**dict(row) | {name: json.loads(row[name]) for name in as_json}) for row in rows]


def _whole_builds(database: sqlite3.Connection, pos: str | None = None) -> list[Build]:
    return [build for build in builds(database) if build.has_all_verbs and pos in (None, build.pos)]


def last_build(database: sqlite3.Connection, pos: str | None = None) -> Build | None:
    """Return the build that the figures of one part of speech come from, or the last of any."""
    return next(reversed(_whole_builds(database, pos)), None)


def nearest_build(database: sqlite3.Connection, pos: str) -> Build | None:
    """Return the build whose corpus and settings serve a part of speech, even if that has never been built."""
    return last_build(database, pos) or last_build(database) or next(reversed(builds(database)), None)


def built_pos(database: sqlite3.Connection) -> list[str]:
    """Return the parts of speech that have been built."""
    built = {build.pos for build in _whole_builds(database)}
    return [pos for pos in PARTS_OF_SPEECH if pos in built]


def record_build(database: sqlite3.Connection, corpus: Corpus, signature: str, **settings: Any) -> int:
    """Add a row for a build, and return its id."""
    origin = {"corpus": _way_back(corpus), "rules": _own_files(corpus.rules)}
    row = (
        version("asc-toolkit"),
        json.dumps(sorted(corpus.file_names), ensure_ascii=False),
        Path(corpus.rules.name).name,
        common_language(database, corpus),
        json.dumps(settings | {"where": where_of(corpus)}),
        signature,
        json.dumps(origin),
    )
    return database.execute("INSERT INTO builds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0


def where_of(corpus: Corpus) -> list[str]:
    return list(map(str, corpus.limits))


def as_remembered(corpus: Corpus, path: Path) -> Corpus:
    """Return the corpus under the lexicon's rules, unless others were named. One in another language is an error."""
    if not has_content(path):
        return corpus
    with lexicon(path, create=True) as database:
        language = common_language(database, corpus)
        # The rules for a layout of vertical files are needed to read them at all.
        if not corpus.language_evidence or corpus.rules.vertical.file_names or not builds(database):
            return corpus
        rules = _own_rules(database, corpus.pos)
        if rules is None:
            raise LexiconError(
                f"{path} was built with the rules '{builds(database)[-1].rules}', which are neither beside it nor in "
                f"this folder. Nothing was changed. Name them, or others, with {setting('rules')}."
            )
    language = language_code(language) or language
    if rules.name == corpus.rules.name and language in (corpus.language, UNDETERMINED):
        return corpus
    if rules.files[0].is_relative_to(cache_folder()):
        rules = rules.model_copy(update={"name": rules.files[0].name})
        return corpus.under(Chosen(rules, language, "the lexicon's copy of them"))
    return corpus.under(Chosen(rules, language, "the lexicon"))


def editing_rules(database: sqlite3.Connection, pos: str = DEFAULT_POS) -> Rules:
    """Return the rules that give a lexicon its labels and roles. If its own are lost, its language's serve."""
    pos = pos if pos in PARTS_OF_SPEECH else DEFAULT_POS
    if rules := _own_rules(database, pos):
        return rules
    languages = [language_code(build.language) for build in builds(database)]
    return _loaded(next((code for code in languages if code in bundled_rules()), DEFAULT), pos)


def has_corpus(database: sqlite3.Connection, pos: str = DEFAULT_POS) -> bool:
    """Return whether the files of the last build are still where they were."""
    sources = _options(database, pos).get("source")
    return bool(sources and all(map(os.path.exists, sources)) and _own_rules(database, pos))


def remembered_corpus(database: sqlite3.Connection, pos: str = DEFAULT_POS) -> Corpus:
    """Return the corpus of the last build."""
    options = _options(database, pos)
    rules = _own_rules(database, pos)
    if not rules or not has_corpus(database, pos):
        missing = [source for source in options.get("source", ()) if not os.path.exists(source)]
        cause = f"is no longer at {missing[0]}" if missing else "has not been recorded"
        raise LexiconError(
            f"The lexicon's corpus {cause}. Name it with {setting('corpus')}, or build the lexicon again from it, "
            "which keeps every edit."
        )
    return Corpus(rules=rules.files[0] if not is_bundled(rules.files[0]) else rules.name, pos=pos, **options)


def has_other_rules(database: sqlite3.Connection, pos: str) -> bool:
    """Return whether the last build of a part of speech had other rules than the one before it."""
    last_two = _whole_builds(database, pos)[-2:]
    names_and_texts = {(build.rules, *build.origin.get("rules", {}).values()) for build in last_two}
    return len(names_and_texts) > 1


def _options(database: sqlite3.Connection, pos: str) -> dict[str, Any]:
    build = last_build(database, pos) or last_build(database)
    return (build and build.origin.get("corpus")) or {}


def is_built_from(corpus: Corpus, path: Path) -> bool:
    """Return whether a lexicon is this corpus's: it names the same files, or the corpus has most of its examples."""
    with lexicon(path, create=True, as_it_is=True) as database:
        sources = [(build.origin.get("corpus") or {}).get("source") for build in builds(database)]
        examples = database.execute(SOME_OFFERS).fetchall()
    way_back = _way_back(corpus)
    if not sources or (way_back and way_back["source"] in sources):
        return True
    ids = pl.DataFrame({"sent_id": [sent_id for sent_id, _ in examples]}, {"sent_id": pl.String})
    shards = corpus.map(partial(_texts, ids), "Looking for the lexicon's examples", (), check=False)
    texts = {text for own in shards for text in own}
    return 2 * sum(text in texts for _, text in examples) > len(examples)


def _texts(ids: pl.DataFrame, words: Words) -> list[str]:
    sentences = find_sentences(words, ids)["sentence"].to_numpy()
    sound = sentences[words.sizes[sentences] > 0]
    return RunningText(words, sound).spaced("form").texts.to_list() if len(sound) else []


def _way_back(corpus: Corpus) -> dict[str, Any] | None:
    """Return the keywords that open a corpus again. One that came through a pipe or as objects has none."""
    if any(source.temporary for source in corpus.named_sources):
        return None
    return {
        "source": list(dict.fromkeys(str(source.path.resolve()) for source in corpus.named_sources)),
        "where": where_of(corpus),
        "columns": corpus.columns,
        "drop_repeats": corpus.drop_repeats,
    }


def _own_files(rules: Rules) -> dict[str, str]:
    """Return the text of each rules file that is the user's own, by its path."""
    return {str(path.resolve()): path.read_text(encoding="utf-8-sig") for path in rules.files if not is_bundled(path)}


def _own_rules(database: sqlite3.Connection, pos: str) -> Rules | None:
    """Return the rules of the last build: as their files are now, or if these are gone as they were then."""
    build = nearest_build(database, pos)
    if build is None:
        return None
    if texts := build.origin.get("rules"):
        if not all(map(os.path.isfile, texts)):
            return _loaded(str(_restored(texts)), pos)
        return _loaded(next(iter(texts)), pos, _times(texts))
    if build.rules in bundled_rules():
        return _loaded(build.rules, pos)
    # Format 1 kept only the name of a rules file.
    beside = Path(database.execute("PRAGMA database_list").fetchone()["file"]).parent
    for folder in (beside, Path()):
        if (path := folder / build.rules).is_file():
            return _loaded(str(path.absolute()), pos, _times([path]))
    return None


def _restored(texts: dict[str, str]) -> Path:
    """Write rules files into the cache, each in its place among the others, and return the first."""
    folder = cache_folder() / "rules" / stable_id("r", *texts.values())
    paths = []
    for name, text in texts.items():
        # The names come from a lexicon that anyone may have made, and must not lead out of the folder.
        parts = [part for part in name.replace("\\", "/").replace(":", "").split("/") if part.strip(".")]
        paths.append(folder.joinpath(*parts))
        if not paths[-1].exists():
            paths[-1].parent.mkdir(parents=True, exist_ok=True)
            with replacing(paths[-1]) as draft:
                draft.write_text(text, encoding="utf-8")
    return paths[0]


def _times(files: Iterable[StrPath]) -> tuple[int, ...]:
    return tuple(os.stat(file).st_mtime_ns for file in files)


@lru_cache(maxsize=16)
def _loaded(name: str, pos: str, changed_at: tuple[int, ...] = ()) -> Rules:
    """The rules are read again once any of their files has been changed."""
    if pos == DEFAULT_POS:
        return load_rules(name)
    return rules_for(_loaded(name, DEFAULT_POS, changed_at), pos)
