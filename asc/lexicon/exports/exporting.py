"""Exporting a lexicon: finding the format, reading what is published, and saying what was left out."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from asc.defaults import EXPORTS
from asc.errors import LexiconError, OutputError, setting
from asc.lexicon import reading
from asc.lexicon.exports.choosing import is_idle_copy, is_published, published
from asc.lexicon.exports.dmlex import dmlex
from asc.lexicon.exports.nested import nested
from asc.lexicon.exports.printing import dictionary
from asc.lexicon.exports.rows import gold_rows, pattern_rows
from asc.lexicon.exports.tei import tei
from asc.lexicon.model import NAMED, REJECT, Entry
from asc.lexicon.origin import builds
from asc.lexicon.storage import lexicon
from asc.outputs import Output
from asc.progress import counted, log
from asc.tables import write_table

ENDINGS = {
    "xlsx": [".xlsx"],
    "csv": [".csv", ".tsv"],
    "json": [".json"],
    "dmlex": [".json", ".dmlex"],
    "tei": [".xml", ".tei"],
    "gold": [".tsv", ".csv", ".xlsx"],
    "html": [".html", ".htm"],
}
PRINTED = (".pdf", ".docx", ".doc", ".odt", ".rtf")
DOCUMENTS = {"json": nested, "dmlex": dmlex, "tei": tei, "html": dictionary}


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A lexicon is a million small objects with no cycle among them. Looking for one would take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def export_lexicon(
    path: Path, output: Path, form: str | None = None, accepted: bool = False, force: bool = False
) -> None:
    """Write all but the rejected patterns, or only the `accepted`. Without a `form`, the ending names it."""
    form = _format_of(output, form)
    target = Output(output, "lexicon export", [path], force)
    with lexicon(path) as database:
        whole = reading.entries(database)
        history = builds(database)
    if form == "gold":
        accepted = True
        whole = [entry for entry in whole if entry.pos != NAMED]
    entries = [published(entry, accepted) for entry in whole]
    entries = [entry for entry in entries if (entry.patterns if form == "gold" else entry.senses)]
    _warn_of_doubts(whole)
    if not entries:
        raise LexiconError(
            f"{path} has no such constructions to export. Accept some in the workbench or in a review sheet."
        )
    written = sum(len(entry.patterns) for entry in entries)
    if form in DOCUMENTS:
        target.write(DOCUMENTS[form](entries, history).encode())
    elif form == "gold":
        gold = gold_rows(entries)
        written = len(gold)
        write_table(gold, target)
    else:
        write_table(pattern_rows(entries), target, for_excel=True)
    log.info("Wrote %s to %s", counted(written, "construction"), output)
    _tell_of_idle_copies(whole)
    if accepted:
        _tell_of_undecided(whole)


def _format_of(output: Path, form: str | None) -> str:
    ending = output.suffix.lower()
    if ending in PRINTED:
        raise OutputError(
            f"asc writes no {ending} file. Export to {output.stem}.html, which a browser prints as PDF and Word opens."
        )
    form = form or next((name for name in EXPORTS if ending in ENDINGS[name]), "")
    if form not in EXPORTS:
        raise OutputError(f"Give {setting('format')} as one of: {', '.join(EXPORTS)}.")
    if ending not in ENDINGS[form]:
        raise OutputError(f"For the format {form}, end the output's name with {' or '.join(ENDINGS[form])}.")
    return form


def _warn_of_doubts(entries: list[Entry]) -> None:
    doubtful = [one for entry in entries for one in entry.patterns if one.may_be and one.decision != REJECT]
    if doubtful:
        log.warning(
            "Left out %s that may be an editor's pattern in another notation. Settle such doubts in the workbench.",
            counted(len(doubtful), "proposal"),
        )


def _tell_of_idle_copies(entries: list[Entry]) -> None:
    idle = [one for entry in entries for one in entry.patterns if is_idle_copy(one) and one.decision != REJECT]
    if idle:
        log.info("Left out %s whose clauses all count for other copies.", counted(len(idle), "copied pattern"))


def _tell_of_undecided(entries: list[Entry]) -> None:
    undecided = [one for entry in entries for one in entry.patterns if not one.decision and not one.may_be]
    undecided = [one for one in undecided if not is_idle_copy(one)]
    kept = sum(is_published(one, accepted=True) for one in undecided)
    if kept < len(undecided):
        log.info("Left out %s.", counted(len(undecided) - kept, "undecided pattern"))
    if kept:
        log.info("Kept %s that an editor has sorted into a sense.", counted(kept, "undecided pattern"))
