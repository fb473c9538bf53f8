"""Reading a verb or a construction that an editor has typed into a sheet, and catching slips of the keyboard."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from asc.constructions.notation import Construction
from asc.errors import LexiconError, close_matches, setting, suggestion
from asc.lexicon.editing.patterns import INSIST, Typed, in_notation, is_notation
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.evidence.typed import in_labels
from asc.lexicon.model import Entry
from asc.lexicon.notation import parsed
from asc.lexicon.sheets.filled import Row, quoted
from asc.lexicon.sheets.merging import Merge
from asc.parts_of_speech import pos_name

# "Giv" is this like "give", and "lend" is less like "send".
SLIP_LIKENESS = 0.85
BLANK_ENTRY = Entry("", 0, "", "", "verb", None, "", None, None, [], [])
CONSTRUCTIONS = "SELECT DISTINCT construction FROM full_patterns WHERE query IS NULL AND NOT deleted"
LABELLED = """SELECT construction, fixed FROM full_patterns WHERE entry = ?1 AND NOT deleted AND query IS NULL
AND ?2 IN (label, iif(written, NULL, proposed_label)) ORDER BY own DESC, count DESC"""


def bare(text: str) -> str:
    """Return a cell without the mark by which an editor insists on it."""
    return text.removesuffix(INSIST).strip()


def is_slip(word: str, known: str) -> bool:
    """Return whether a word is likelier a mistyping of a known one than a word of its own.

    >>> is_slip("gvie", "give"), is_slip("too", "to"), is_slip("lend", "send")
    (True, True, False)
    """
    has_same_letters = set(word) == set(known)
    return has_same_letters or SequenceMatcher(None, word, known).ratio() >= SLIP_LIKENESS


class Speller:
    """Knows the verbs and slots of the lexicon, and those of the corpus for each part of speech in `counters`."""

    def __init__(self, merge: Merge, counters: Mapping[str, EntryCounter]) -> None:
        self.merge = merge
        self.database = merge.database
        self.counters = counters
        self._verbs = cache(self._known_verbs)
        self._slot_parts = cache(self._known_slot_parts)

    def pattern(self, row: Row, entry: str | None) -> Typed:
        """Read a row's construction, in asc's notation or in a dictionary's words."""
        text = bare(row["construction"])
        names = self.database.execute("SELECT verb, headword, pos FROM full_entries WHERE id = ?", [entry]).fetchone()
        with self.merge.sheet.at(row):
            word = bare(row["verb"]).lower()
            verb, headword, pos = names or (word, word, row.pos)
            if is_notation(text) or "v" in text.split():
                return in_notation(self.database, text, pos)
            if same := self.database.execute(LABELLED, [entry, text]).fetchone():
                return Typed(parsed(same["construction"]), same["fixed"])
            if pos not in self.counters:
                raise LexiconError(
                    f"{quoted(text)} is not in asc's notation, such as `nsubj V obj obl+to`. To read a dictionary's "
                    f"words, asc needs the corpus: name it with {setting('corpus')}."
                )
            return in_labels(self.counters[pos], replace(BLANK_ENTRY, verb=verb, headword=headword), text)

    def allows_verb(self, row: Row) -> bool:
        verb = bare(row["verb"]).lower()
        return self._allows(row, "verb", verb, self._verbs(row.pos), f"the {pos_name(row.pos)} {quoted(verb)}")

    def allows_slots(self, row: Row, construction: Construction) -> bool:
        """A slot is known if its case, adposition and verb form are, with whichever relation."""
        known = self._slot_parts()
        verdicts = [
            self._allows(row, "construction", part, known, f"the {quoted(part)} of {quoted(str(slot))}")
            for slot in construction.slots
            for part in slot.parts[1:]
        ]
        return all(verdicts)

    def _allows(self, row: Row, column: str, word: str, known: Collection[str], what: str) -> bool:
        if word in known or row[column].endswith(INSIST):
            return True
        places = "neither the lexicon nor the corpus has" if self.counters else "the lexicon does not have"
        if slips := [other for other in close_matches(word, known) if is_slip(word, other)]:
            advice = f"Did you mean: {', '.join(slips)}? If it is right, end the cell with {INSIST}"
            return self.merge.clash(row, f"{places} {what}. {advice}")
        self.merge.note(row, f"{places} {what}. It is added.{suggestion(word, known)}")
        return True

    def _known_verbs(self, pos: str) -> set[str]:
        listed = self.database.execute("SELECT verb, headword FROM listed_entries WHERE pos = ?", [pos])
        verbs = {name for names in listed for name in names}
        return verbs.union(self.counters[pos].frequent_verbs(0) if pos in self.counters else ())

    def _known_slot_parts(self) -> set[str]:
        slots = [slot for (text,) in self.database.execute(CONSTRUCTIONS) for slot in parsed(text).slots]
        for counter in self.counters.values():
            slots += counter.table.inventory.slots.values()
        return {part for slot in slots for part in slot.parts[1:]}
