"""Choosing a corpus's rules by its language, where the user has named none.

An index remembers its rules and its language. A file's language comes from its metadata, else from a treebank's name,
else from its first words. The rules of a wrong language do more harm than none, so any doubt means `universal`.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from asc.corpus.engine.pieces import Contents
from asc.corpus.index.manifest import Manifest, StoredShard
from asc.corpus.language_signs import (
    declared_language,
    file_start,
    first_words,
    language_code,
    language_name,
    named_language,
    unknown_declaration,
    written_language,
)
from asc.corpus.sources import Source
from asc.errors import CorpusError, RulesError, setting
from asc.files import StrPath
from asc.progress import first_few, log
from asc.rules import DEFAULT, Rules, bundled_rules, load_rules, rules_for_layout

UNDETERMINED = "und"
NO_EVIDENCE = "nothing"
# Every run pays for this. So only so many files are opened, and they share so many bytes, down to a least amount.
OPENED_FILES = 40
SAMPLED_BYTES = 200_000
LEAST_BYTES = 30_000
INDEX_WORDS = 3000
LISTED = 3


class Finding(NamedTuple):
    """What is known of one file or index. `evidence` is what shows the language: "the text"."""

    name: str
    size: int
    language: str = ""
    evidence: str = ""
    # Rules that the file asks for by name, whatever its language.
    rules: str = ""
    # A file that was too short to tell may still count together with others.
    words: Sequence[str] = ()
    # What the metadata gives as the language, where that names none.
    ignored: str = ""


class Chosen(NamedTuple):
    """A corpus's rules, its language, which may have no rules, and what shows that. Named rules have no `evidence`."""

    rules: Rules
    language: str
    evidence: str = ""

    @classmethod
    def of(cls, language: str, evidence: str) -> "Chosen":
        return cls(load_rules(language if language in bundled_rules() else DEFAULT), language, evidence)

    def __str__(self) -> str:
        name = self.rules.name
        if self.evidence == NO_EVIDENCE:
            return f"Rules: {name}, since the language could not be told. To name it, give {setting('rules')}."
        if name == DEFAULT and self.language not in (UNDETERMINED, *bundled_rules()):
            return f"Rules: {name}, since there are none for {language_name(self.language)}, going by {self.evidence}."
        if name == DEFAULT and self.evidence and self.language in bundled_rules():
            own = f"{language_name(self.language)} has rules of its own"
            keeper = "the lexicon" if self.evidence == "the lexicon" else "the index"
            return f"Rules: {name}, as {keeper} remembers. {own}: to use them, give {setting('rules', self.language)}."
        reason = f", going by {self.evidence}." if self.evidence else ""
        return f"Rules: {name} ({self.rules.description}){reason}"


def choose_rules(contents: Contents, named: StrPath | None) -> Chosen:
    """Return the rules that were named, or else those that the corpus needs."""
    if named is not None:
        rules = load_rules(named)
        return Chosen(rules, rules.language)
    findings = _findings(contents)
    _report_ignored(findings)
    _refuse_mixture(findings)
    known = [finding for finding in findings if finding.language]
    asked = {finding.rules for finding in findings}
    if len(asked) == 1 and findings[0].rules:
        return _as_asked((known or findings)[0])
    is_mostly_known = 2 * sum(finding.size for finding in known) >= sum(finding.size for finding in findings)
    if known and is_mostly_known:
        return Chosen.of(known[0].language, known[0].evidence)
    return Chosen.of(UNDETERMINED, NO_EVIDENCE)


def shown_languages(sources: list[Source]) -> set[str]:
    """Return the languages that the files themselves show, whichever rules they are read with."""
    return {finding.language for finding in _findings(Contents.of(sources)) if finding.language}


def _findings(contents: Contents) -> list[Finding]:
    indexes = [_of_index(source, manifest) for source, manifest in contents.indexes.items()]
    return indexes + _pooled(_of_files(contents.texts))


def _report_ignored(findings: list[Finding]) -> None:
    if first := next((finding for finding in findings if finding.ignored), None):
        log.warning(
            "Ignored the language '%s' in the metadata of %s, since UD has none such. Write a code or an English name, "
            "as in `# language = fi`.",
            first.ignored,
            first.name,
        )


def _as_asked(finding: Finding) -> Chosen:
    try:
        rules = load_rules(finding.rules)
    except RulesError as cause:
        raise RulesError(f"The index remembers rules that cannot be read. Give {setting('rules')}. {cause}") from None
    language = finding.language if rules.language == UNDETERMINED else rules.language
    return Chosen(rules, language or UNDETERMINED, finding.evidence)


def _of_index(source: Source, manifest: Manifest) -> Finding:
    """An index from before languages were recorded has the name of its rules to tell by, and its first words."""
    language = manifest.language
    if language == UNDETERMINED:
        language = language_code(manifest.rules) if manifest.rules in bundled_rules() else ""
    language = language or written_language(_indexed_words(source, manifest))
    size = sum(size for shard in manifest.shards for size, _ in shard.files.values())
    evidence = manifest.evidence or "the index"
    return Finding(source.name, size, language_code(language) or language, evidence, manifest.rules)


def _indexed_words(source: Source, manifest: Manifest) -> list[str]:
    """Return an index's first words. What is wrong with the index is for the reader to say, later."""
    from asc.corpus.index.parquet import IndexShard  # PyArrow is imported only for an index.

    with suppress(CorpusError):
        for entry in manifest.shards[:1]:
            shard = IndexShard(StoredShard(source.path / manifest.data, 0, entry, manifest.partial))
            rows = np.arange(min(shard.sizes.sum(), INDEX_WORDS))
            return [form for form in shard.stored("form", rows).texts() if form[:1].isalpha()]
    return []


def _of_files(sources: Sequence[Source]) -> list[Finding]:
    """Of very many files, some from all through the list are opened. The others count if their names tell."""
    opened = set(sources[:: ceil(len(sources) / OPENED_FILES) or 1])
    size = max(SAMPLED_BYTES // (len(opened) or 1), LEAST_BYTES)
    findings = []
    for source in sources:
        finding = _of_file(source, size if source in opened else 0)
        if source in opened or finding.language:
            findings.append(finding)
    return findings


def _of_file(source: Source, sampled_bytes: int) -> Finding:
    unknown = Finding(source.name, source.size)
    if layout := rules_for_layout(Path(source.name).name):
        return unknown._replace(language=language_code(layout), evidence="the file's name", rules=layout)
    start = file_start(source, sampled_bytes) if sampled_bytes else ""
    if declared := declared_language(start):
        return unknown._replace(language=declared, evidence="the metadata")
    unknown = unknown._replace(ignored=unknown_declaration(start))
    named, is_treebank = named_language(source.name)
    if named and is_treebank:
        return unknown._replace(language=named, evidence="the file's name")
    words = first_words(start)
    if written := written_language(words):
        return unknown._replace(language=written, evidence="the text")
    if sampled_bytes and named in bundled_rules():
        return unknown._replace(language=named, evidence="the file's name")
    return unknown._replace(words=words)


def _pooled(findings: list[Finding]) -> list[Finding]:
    """Give the files that could not be told apart the language that they have together, if none of the others has one.

    Beside a file whose language is known, they may be no more than a few foreign sentences.
    """
    if len(findings) < 2 or any(finding.language for finding in findings):
        return findings
    language = written_language(list(chain.from_iterable(finding.words for finding in findings)))
    return [finding._replace(language=language, evidence="the text") if language else finding for finding in findings]


def _refuse_mixture(findings: list[Finding]) -> None:
    by_language = defaultdict(list)
    for finding in findings:
        if finding.language:
            by_language[finding.language].append(finding)
    if len(by_language) < 2:
        return
    lines = ["The corpus is in several languages, whose words would be counted together:"]
    for language, own in by_language.items():
        names = first_few((finding.name for finding in own), LISTED)
        lines.append(f"  {language_name(language)}, going by {own[0].evidence}: {names}")
    lines.append(f"Give one language at a time, or name the rules for them all, as in {setting('rules', DEFAULT)}.")
    raise CorpusError("\n".join(lines))
