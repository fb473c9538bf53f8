"""One editor's hold on a lexicon: reading entries, and every way to change them.

Python and the workbench both go through it. Each method is one step in the history, and is all done or not at all.
It takes items as they were read, and raises a `Conflict` if it would overwrite what has been done since.
"""

import getpass
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from asc.corpus.trees import find_trees
from asc.errors import AscError, LexiconError
from asc.lexicon import reading
from asc.lexicon.editing import entries, examples, fields, history, marks, patterns, seeds
from asc.lexicon.editing.changes import Author, Change
from asc.lexicon.editing.history import Step
from asc.lexicon.editing.patterns import Typed
from asc.lexicon.evidence.claims import seeds_of
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.evidence.dividing import Likelihoods
from asc.lexicon.evidence.lines import ALL, UNEXPLAINED, Concordancer, Lines
from asc.lexicon.evidence.named import Search, search_lines
from asc.lexicon.evidence.sorting import Place, VerbUses
from asc.lexicon.evidence.spreading import spreads
from asc.lexicon.evidence.typed import check_known, in_labels
from asc.lexicon.model import ACCEPT, NAMED, Entry, Example, Item, Line, Pattern, Seed, Sense
from asc.lexicon.origin import has_corpus, remembered_corpus
from asc.lexicon.storage import lexicon
from asc.parts_of_speech import DEFAULT_POS, PARTS_OF_SPEECH, checked_pos, untagged
from asc.progress import counted, log

Kind = TypeVar("Kind", bound=Item)

LAST_WORD = 1 << 31
DECIDED = {
    False: {"accept": "Accepted", "reject": "Rejected", "": "Cleared the decision on"},
    True: {"accept": "Picked", "reject": "Ruled out", "": "Cleared the decision on"},
}


def editor_name(given: str | None = None) -> str:
    """Return the name that goes into the history: the one given, or ASC_EDITOR, or the user's on this computer."""
    name = fields.tidied("name", given or os.environ.get("ASC_EDITOR", ""))
    with suppress(OSError, KeyError):
        name = name or getpass.getuser()
    return name or "editor"


class Editor:
    """`counter` is the corpus to count in. By default that is the one which the lexicon was last built from."""

    def __init__(
        self, path: Path, name: str | None = None, counter: EntryCounter | None = None, window: str = ""
    ) -> None:
        self.path = path
        self.author = Author(editor_name(name), window or secrets.token_hex(8))
        self._counter = counter
        self._remembered: dict[str, EntryCounter] = {}
        # Counting takes longer than sorting. Whoever turns this off has `count_sorted` to catch up with.
        self.counts_at_once = True

    def entries(self, headwords: Iterable[str] | None = None) -> list[Entry]:
        """Return these entries, or all, in dictionary order."""
        with lexicon(self.path) as database:
            if headwords is None:
                return reading.entries(database)
            names = [headwords] if isinstance(headwords, str) else headwords
            return reading.entries(database, [reading.named_entry(database, name) for name in names])

    def entry(self, headword: str) -> Entry:
        """Return an entry with its senses, patterns, slots and examples. "work (noun)" is not the verb "work"."""
        return self.entries([headword])[0]

    def item(self, id: str) -> Item:
        """Return an entry, a sense, a pattern, a slot or an example as it is now."""
        with lexicon(self.path) as database:
            return reading.item(database, id)

    def lines(
        self,
        of: Entry | Pattern,
        *,
        unexplained: bool | str = False,
        word: str = "",
        slot: str = "",
        start: int = 0,
        limit: int = 25,
    ) -> Lines:
        """Return the `total` of an entry's or a pattern's clauses, and some as `lines`, the best examples first.

        `unexplained` keeps an entry's clauses that no pattern has, or those of them with one construction. `word`
        keeps those in which that lemma depends on the verb, in any slot or in one `slot`.
        """
        entry = self._entry_of(of)
        counter = self._fitting_counter(entry.pos)
        with lexicon(self.path) as database:
            searches = database.execute(
                "SELECT query FROM listed_patterns WHERE entry = ? AND query NOT NULL", [entry.id]
            )
            stored = searches.fetchone()
            concordancer = None if stored else Concordancer(counter, database, entry)
        if concordancer is None:
            total, found = search_lines(counter.corpus, Search.restored(stored["query"]), start + limit, slot, word)
            return Lines(total, found[start:])
        of_entry = UNEXPLAINED if unexplained else ALL
        which = of if isinstance(of, Pattern) else of_entry
        construction = unexplained if isinstance(unexplained, str) else ""
        return concordancer.lines(which, construction, slot, word, start, limit)

    def unexplained(self, entry: Entry) -> list[tuple[str, int]]:
        """Return the constructions of the clauses that no pattern has, with their counts. Each can be added."""
        _check_items(entry)
        counter = self._fitting_counter(entry.pos)
        with lexicon(self.path) as database:
            concordancer = Concordancer(counter, database, entry)
        return concordancer.unexplained().rows()

    def edit(self, item: Item, **values: str) -> None:
        """Set fields: headword, definition, label, type, role, text, source, note, or decision (accept, reject, "")."""
        if list(values) == ["decision"]:
            done = DECIDED[isinstance(item, Example)].get(values["decision"], "")
        else:
            done = f"Changed the {' and '.join(values)} of"
        with self._changing(f"{done} {item}", item) as change:
            fields.edit(change, item.id, **values)
            # Nobody rewords an example that is not to be printed.
            if values.get("text") and "decision" not in values and not change.row(item.id)["decision"]:
                change.set(item.id, decision=ACCEPT)

    def add_entry(self, verb: str, pos: str | None = None) -> Entry:
        """Give a word an entry, however rare it is. It gets what the corpus proposes. By default it is a verb."""
        name = f"{untagged(verb)[0]} ({checked_pos(pos)})" if pos else verb
        with self._changing(f"Added the entry “{verb.strip()[:60]}”") as change:
            added = entries.add_entry(change, name)
        return self._read(Entry, added)

    def add_sense(self, entry: Entry, definition: str = "", patterns: Sequence[Pattern] = ()) -> Sense:
        """Add a sense after the others, and move these patterns into it."""
        with self._changing(f"Added a sense to {entry}", entry, *patterns) as change:
            added = entries.add_sense(change, entry.id, definition, [pattern.id for pattern in patterns])
        return self._read(Sense, added)

    def add_pattern(self, to: Entry | Sense, pattern: str) -> Pattern:
        """Add an accepted pattern, given in asc's notation or as a dictionary prints it: "give sb sth"."""
        typed = self._understood(to, pattern)
        with self._changing(f"Added the pattern “{pattern.strip()[:60]}”", to) as change:
            added = patterns.add_pattern(change, to.id, typed)
        return self._read(Pattern, added)

    def add_example(
        self, pattern: Pattern, example: Line | str = "", *, source: str = "", sent_id: str = ""
    ) -> Example:
        """Pick one of the `lines`, or any sentence of the corpus by its `sent_id`, or add a text of your own."""
        if sent_id:
            corpus = self.any_counter(self._entry_of(pattern).pos).corpus
            example = Line(find_trees(corpus, sent_id)[0].text, [], sent_id)
        with self._changing(f"Added an example to {pattern}", pattern) as change:
            if isinstance(example, Line):
                added = examples.pick_line(change, pattern.id, example)
            else:
                added = examples.add_example(change, pattern.id, example, source)
        return self._read(Example, added)

    def correct(self, pattern: Pattern, slots: str) -> Pattern:
        """Give a pattern other slots, typed as for `add_pattern`. It keeps its decision, note and picked examples."""
        typed = self._understood(pattern, slots)
        with self._changing(f"Corrected {pattern} to “{slots.strip()[:60]}”", pattern) as change:
            patterns.correct_pattern(change, pattern.id, typed)
        return self._read(Pattern, pattern.id)

    def copy(self, pattern: Pattern, to: Sense) -> Pattern:
        """Let a further sense have a pattern too, with labels, roles and examples of its own."""
        with self._changing(f"Copied {pattern} to {to}", pattern, to) as change:
            added = patterns.copy_pattern(change, pattern, to.id)
        return self._read(Pattern, added)

    def split(self, pattern: Pattern) -> list[Pattern]:
        """Split a pattern at its brackets, or if it has none at its alternatives. Each example goes with its slots."""
        with self._changing(f"Split {pattern}", pattern) as change:
            parts = patterns.split_pattern(change, _now(change, pattern))
        return [self._read(Pattern, part) for part in parts]

    def split_sense(self, sense: Sense, patterns: Sequence[Pattern], definition: str = "") -> Sense:
        """Move some of a sense's patterns into a new sense that follows it."""
        with self._changing(f"Split {sense}", sense, *patterns) as change:
            added = entries.split_sense(change, _now(change, sense), [one.id for one in patterns], definition)
        return self._read(Sense, added)

    def merge(self, other: Kind, into: Kind, slots: str = "") -> Kind:
        """Merge a sense into another, or a pattern into another. `slots` are those of the merged pattern."""
        typed = self._understood(into, slots) if slots else None
        with self._changing(f"Merged {other} into {into}", other, into) as change:
            kept = _now(change, into)
            gone = _now(change, other)
            if isinstance(kept, Sense) and isinstance(gone, Sense) and kept.id != gone.id:
                seeds.merge_senses(change, kept, gone)
            elif isinstance(kept, Pattern) and isinstance(gone, Pattern) and kept.id != gone.id:
                patterns.merge_patterns(change, kept, [gone], typed)
            else:
                raise LexiconError("Two senses can be merged, or two patterns.")
        return self._read(type(into), into.id)

    def move(self, item: Item, to: Item | None = None, *, position: int | None = None) -> str:
        """Move a pattern to a sense or an entry, or an example to a pattern. `position` counts from 1.

        A pattern becomes one with a copy that the sense has already. Return the id that the item now has.
        """
        where = f"to {to}" if to else f"to place {position}"
        with self._changing(f"Moved {item} {where}", item, to or item) as change:
            moved = item.id
            if isinstance(item, Pattern) and isinstance(to, Sense):
                moved = seeds.move_to_sense(change, _now(change, item), _now(change, to))
            elif to and isinstance(item, Example):
                examples.move_example(change, item.id, to.id)
            elif to:
                entries.move_pattern(change, item.id, to.id)
            if position is not None:
                entries.reorder(change, moved, position)
        return moved

    def delete(self, item: Item) -> None:
        """Delete an entry, a sense, a pattern or an example. A sense's patterns stay, as unsorted ones."""
        with self._changing(f"Deleted {item}", item) as change:
            entries.delete(change, item.id)

    def restore(self, id: str) -> Item:
        """Bring back what anyone has deleted, given the id that the history has for it."""
        with lexicon(self.path, write=True) as database:
            change = Change(database, self.author)
            entries.restore(change, id)
            owners = reading.entries(database, [reading.owner(database, id) or ""])
            listed = {one.id: one for entry in owners for one in entry.items}
            change.finish(f"Restored {listed.get(id, 'a proposal')}")
        self.count()
        return self.item(id)

    def settle(self, proposal: Pattern, same_as: Sequence[Pattern] = ()) -> None:
        """Say which of the patterns that a proposal `may_be` it is. They become one. With none, it is a new one."""
        verdict = f"the same as {', '.join(map(str, same_as))}" if same_as else "a pattern of its own"
        with self._changing(f"Settled {proposal} as {verdict}", proposal, *same_as) as change:
            patterns.settle(change, _now(change, proposal), [_now(change, one) for one in same_as])

    def seeds(self, entry: Entry) -> tuple[Seed, ...]:
        """Return the uses that were put into an entry's senses, including any that the corpus no longer has."""
        _check_items(entry)
        with lexicon(self.path) as database:
            return seeds_of(database, entry.id)

    def add_seeds(self, to: Entry | Sense, uses: Iterable[Place | Seed]) -> Sense:
        """Put uses into a sense, or given an entry into a new one. Each is a sent_id and the verb's id in there.

        Some of the `seeds`, or some rows of the table of `uses`, will do as well.
        """
        places = _places(uses)
        entry = self._verb_entry(to)
        found = self.verb_uses(entry, places)
        lines = [found.as_seed(place, "") for place in places]
        what = f"“{marks.excerpt(lines[0].sentence)}”" if len(lines) == 1 else counted(len(lines), "line")
        with self._changing(f"Put {what} into {to if isinstance(to, Sense) else 'a new sense'}", to) as change:
            sense = to.id if isinstance(to, Sense) else entries.add_sense(change, entry.id)
            for line in lines:
                seeds.add_seed(change, entry.id, line._replace(sense=sense))
        return self._read(Sense, sense)

    def remove_seeds(self, entry: Entry, uses: Iterable[Place | Seed]) -> None:
        """Take uses out of the senses that they were put into. They are then sorted like any other."""
        places = _places(uses)
        owner = self._verb_entry(entry)
        with self._changing(f"Took {counted(len(places), 'line')} out of the seeds of {owner}", entry) as change:
            for sent_id, word in places:
                seeds.remove_seed(change, owner.id, sent_id, word)

    def sort_patterns(self, entry: Entry) -> Entry:
        """Move each unsorted pattern to the main sense of its clauses, and copy it to any other that has enough."""
        now = self._verb_entry(entry)
        sorted_uses = self.verb_uses(now).sorted_by(self.seeds(now))
        if sorted_uses is None:
            raise LexiconError(f"Patterns can be sorted once two senses of {now} have seeds.")
        with lexicon(self.path) as database:
            concordancer = Concordancer(self.any_counter(now.pos), database, now)
        wanted = spreads(concordancer.table, concordancer.plan(), now, Likelihoods(now.verb, sorted_uses))
        sense_of = sorted_uses.by_sentence()
        with self._changing(f"Sorted the patterns of {now} into its senses", entry) as change:
            for spread in wanted:
                seeds.spread_pattern(change, spread.copies, spread.senses, sense_of)
        after = self._read(Entry, entry.id)
        if not change.edited:
            log.info("Nothing was changed: each pattern of %s is already in the senses of its clauses.", after)
        for sense in after.empty_senses:
            log.warning(
                "No clause counts for %s of %s. Give it seeds that have a pattern, and sort again.", sense, after
            )
        return after

    def verb_uses(self, entry: Entry, also: Sequence[Place] = ()) -> VerbUses:
        """Return the uses that an entry's seeds sort. For a sampled verb, they include the seeds and any `also`."""
        places = [(seed.sent_id, seed.id) for seed in self.seeds(entry)]
        found = self._fitting_counter(entry.pos).recent.uses(entry.verb, [*places, *also])
        if not found.total:
            raise LexiconError(f"The corpus has no use of '{entry.verb}'.")
        return found

    def mark(self, search: str, hit: marks.Hit, label: bool | None, revision: int | None = None) -> None:
        """Mark a hit of a workbench search as true or false, or with None unmark it, as it was at a `revision`."""
        done = "Unmarked a hit" if label is None else f"Marked a hit as {str(label).lower()}"
        with lexicon(self.path, write=True) as database:
            change = Change(database, self.author, revision)
            marks.mark(change, search, hit, label)
            change.finish(f"{done}: {hit}")

    def undo(self, change: int | None = None) -> Step:
        """Take back this editor's latest change, or the one with this number in the history. Return what it was."""
        with lexicon(self.path, write=True) as database:
            step = history.reverse(database, self.author, change or history.latest(database, self.author.editor))
        self.count()
        return step

    def redo(self) -> Step:
        """Make again the change that this editor has last undone."""
        with lexicon(self.path) as database:
            latest = history.to_redo(database, self.author.editor)
        if latest is None:
            raise LexiconError("There is nothing to redo.")
        return self.undo(latest.id)

    def count(self) -> bool:
        """Count the patterns that were added or corrected, as each change does. Return whether none is left."""
        with lexicon(self.path) as database:
            waiting = database.execute("SELECT DISTINCT pos FROM uncounted JOIN entries ON id = entry").fetchall()
        is_done = True
        for (pos,) in waiting:
            try:
                is_done &= self._fitting_counter(pos).count_changed(self.path)
            except AscError as cause:
                log.warning("The change is saved, but its patterns are not counted yet. %s", cause)
                is_done = False
        return is_done

    def count_sorted(self) -> None:
        """Count, if the figures have yet to follow some seeds."""
        with lexicon(self.path) as database:
            is_behind = database.execute("SELECT 1 FROM uncounted JOIN seeds USING (entry)").fetchone()
        if is_behind:
            self.count()

    @contextmanager
    def _changing(self, description: str, *items: Item) -> Iterator[Change]:
        _check_items(*items)
        with lexicon(self.path, write=True) as database:
            change = Change(database, self.author, min((item.revision for item in items), default=None))
            yield change
            change.finish(description)
        if change.needs_count and self.counts_at_once:
            self.count()

    def _read(self, kind: type[Kind], key: str) -> Kind:
        item = self.item(key)
        assert isinstance(item, kind)
        return item

    def _entry_of(self, item: Item) -> Entry:
        _check_items(item)
        with lexicon(self.path) as database:
            return reading.entry_of(database, item.id)

    def _verb_entry(self, item: Entry | Sense) -> Entry:
        entry = self._entry_of(item)
        if entry.pos == NAMED or not isinstance(item, Entry | Sense):
            raise LexiconError("Only the uses of a verb's entry are sorted into senses. A saved search has marks.")
        return entry

    def _understood(self, place: Item, text: str) -> Typed:
        entry = self._entry_of(place)
        bare = text.strip().removesuffix(patterns.INSIST)
        with lexicon(self.path) as database:
            typed = patterns.in_notation(database, bare, entry.pos) if patterns.is_notation(bare) else None
            is_at_hand = self._counter is not None or has_corpus(database, _counted_with(entry.pos))
        typed = typed or in_labels(self.any_counter(entry.pos), entry, bare)
        if is_at_hand and bare == text.strip() and self.any_counter(entry.pos).fits_file(self.path):
            check_known(self.any_counter(entry.pos), entry, typed)
        return typed

    def any_counter(self, pos: str = DEFAULT_POS) -> EntryCounter:
        """Return the corpus that was given, or else that of the last build, whether or not the figures are its."""
        pos = _counted_with(pos)
        if self._counter is not None:
            return self._counter.of(pos)
        if pos not in self._remembered:
            with lexicon(self.path) as database:
                self._remembered[pos] = EntryCounter(remembered_corpus(database, pos))
        return self._remembered[pos]

    def _fitting_counter(self, pos: str) -> EntryCounter:
        if not self.any_counter(pos).fits_file(self.path):
            raise LexiconError(
                f"The figures in {self.path} are from another corpus, other rules or another version of asc. "
                "Build it again from this corpus: every edit stays."
            )
        return self.any_counter(pos)


def _counted_with(pos: str) -> str:
    """A saved search has no part of speech, and is counted with the verbs."""
    return pos if pos in PARTS_OF_SPEECH else DEFAULT_POS


def _check_items(*items: object) -> None:
    for item in items:
        if not isinstance(item, Item):
            raise LexiconError(f"Give an item as it was read, as from `entry` or `item`, and not {item!r:.60}.")


def _places(uses: Any) -> list[Place]:
    """Read pairs, or some of an entry's `seeds`, or the rows of a table that has the columns sent_id and id."""
    try:
        if {"sent_id", "id"} <= set(getattr(uses, "columns", ())):
            uses = zip(uses["sent_id"], uses["id"], strict=True)
        pairs = [(use.sent_id, use.id) if isinstance(use, Seed) else use for use in uses]
        places = [(str(sent_id), int(word)) for sent_id, word in pairs]
    except (TypeError, ValueError):
        places = []
    if not places or any(abs(word) > LAST_WORD for _, word in places):
        raise LexiconError("Give a list of uses, each as a sent_id and the verb's id in that sentence: [('s1', 2)].")
    return list(dict.fromkeys(places))


def _now(change: Change, item: Kind) -> Kind:
    """Return an item with what its own editor has done to it since it was read."""
    change.check_alive(item.id)
    current = reading.item(change.database, item.id)
    assert isinstance(current, type(item))
    return current
