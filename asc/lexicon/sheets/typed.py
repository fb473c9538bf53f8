"""Reading a verb or a construction that an editor has typed into a sheet, and catching slips of the keyboard."""

from collections.abc import Collection
from dataclasses import replace
from difflib import SequenceMatcher

from asc.caching import cached_property
from asc.constructions.notation import Construction
from asc.errors import LexiconError, close_matches, setting, suggestion
from asc.lexicon.editing.patterns import INSIST, Typed, in_notation, is_notation
from asc.lexicon.evidence.counting import Counter
from asc.lexicon.evidence.typed import in_labels
from asc.lexicon.model import Entry
from asc.lexicon.notation import parsed
from asc.lexicon.sheets.filled import Row, quoted
from asc.lexicon.sheets.merging import Merge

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
    """Knows the verbs and slots of the lexicon, and those of the corpus if there is a `counter`."""

    def __init__(self, merge: Merge, counter: Counter | None) -> None:
        self.merge = merge
        self.database = merge.database
        self.counter = counter

    def pattern(self, row: Row, entry: str | None) -> Typed:
        """Read a row's construction, in asc's notation or in a dictionary's words."""
        text = bare(row["construction"])
        with self.merge.sheet.at(row):
            if is_notation(text) or "v" in text.split():
                return in_notation(self.database, text)
            if same := self.database.execute(LABELLED, [entry, text]).fetchone():
                return Typed(parsed(same["construction"]), same["fixed"])
            if self.counter is None:
                raise LexiconError(
                    f"{quoted(text)} is not in asc's notation, such as `nsubj V obj obl+to`. To read a dictionary's "
                    f"words, asc needs the corpus: name it with {setting('corpus')}."
                )
            names = self.database.execute("SELECT verb, headword FROM full_entries WHERE id = ?", [entry]).fetchone()
            verb, headword = names or [bare(row["verb"]).lower()] * 2
            return in_labels(self.counter, replace(BLANK_ENTRY, verb=verb, headword=headword), text)

    def allows_verb(self, row: Row) -> bool:
        verb = bare(row["verb"]).lower()
        return self._allows(row, "verb", verb, self._verbs, f"the verb {quoted(verb)}")

    def allows_slots(self, row: Row, construction: Construction) -> bool:
        """A slot is known if its case, adposition and verb form are, with whichever relation."""
        verdicts = [
            self._allows(row, "construction", part, self._slot_parts, f"the {quoted(part)} of {quoted(str(slot))}")
            for slot in construction.slots
            for part in slot.parts[1:]
        ]
        return all(verdicts)

    def _allows(self, row: Row, column: str, word: str, known: Collection[str], what: str) -> bool:
        if word in known or row[column].endswith(INSIST):
            return True
        places = "neither the lexicon nor the corpus has" if self.counter else "the lexicon does not have"
        if slips := [other for other in close_matches(word, known) if is_slip(word, other)]:
            advice = f"Did you mean: {', '.join(slips)}? If it is right, end the cell with {INSIST}"
            return self.merge.clash(row, f"{places} {what}. {advice}")
        self.merge.note(row, f"{places} {what}. It is added.{suggestion(word, known)}")
        return True

    @cached_property
    def _verbs(self) -> set[str]:
        verbs = {name for names in self.database.execute("SELECT verb, headword FROM listed_entries") for name in names}
        return verbs.union(self.counter.frequent_verbs(0) if self.counter else ())

    @cached_property
    def _slot_parts(self) -> set[str]:
        slots = [slot for (text,) in self.database.execute(CONSTRUCTIONS) for slot in parsed(text).slots]
        if self.counter:
            slots += self.counter.table.inventory.slots.values()
        return {part for slot in slots for part in slot.parts[1:]}
