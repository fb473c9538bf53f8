"""Reading a pattern as a lexicographer types it, "give sb sth" or "take sth into account", by what its verb has."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

import polars as pl

from asc.constructions.inventory import gathered
from asc.constructions.matching import can_pair, covers_choice
from asc.constructions.notation import MAX_VARIANTS, OBLIQUES, SUBJECT, Choice, Construction, Slot
from asc.entries.labels import Labeller, is_dummy
from asc.entries.patterns import Reading, read_pattern
from asc.errors import LexiconError, suggestion
from asc.lexicon.editing.fields import tidied
from asc.lexicon.editing.patterns import INSIST, Typed
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.model import Entry
from asc.lexicon.notation import fixed_words


def in_labels(counter: EntryCounter, entry: Entry, text: str) -> Typed:
    """The verb may be left out. If it is there, the text is also the pattern's label."""
    text = tidied("label", text)
    attributive = counter.table.rules.labels.attributive.replace("{verb}", entry.headword)
    if attributive and text.lower() == attributive.lower():
        return Typed(Construction(()), "")
    pattern = read_pattern(entry.verb, text, counter.table)
    if pattern.problem:
        raise LexiconError(pattern.problem)
    readings = [reading for reading in pattern.readings if reading.verb == entry.verb]
    likeliest = pattern.readings[0]
    if not readings or _is_rather(likeliest, readings[0], counter):
        raise LexiconError(f"'{text}' is a pattern of '{likeliest.verb}', which has an entry of its own. Add it there.")
    # A later reading of the same words lets "sth" be a measure or a predicative too.
    first = readings[0]
    reading = next(one for one in reversed(readings) if (one.fixed, one.passive) == (first.fixed, first.passive))
    slots = _VerbFrames(counter, entry.verb).narrowed(reading.construction)

    has_verb = reading.passive or all(word in text.lower() for word in entry.headword.lower().split())
    unsaid = [SUBJECT] if "nsubj" in counter.table.rules.slots else []
    return Typed(
        construction=Construction((*(slots.subjects or unsaid), *slots.complements)),
        fixed=" ".join(map(str, reading.fixed)),
        label=text if has_verb else None,
        slot_labels=_slot_labels(slots.complements, text, Labeller(counter.table.rules)),
    )


def check_known(counter: EntryCounter, entry: Entry, typed: Typed) -> None:
    """Refuse what is likelier a slip than a pattern: `obl+too`, or "take sth" in the entry of "give"."""
    table = counter.table
    known = {part for slot in table.inventory.slots.values() for part in slot.parts[1:]}
    advice = f"If the pattern is right, end it with {INSIST}"
    for slot in typed.construction.slots:
        for part in slot.parts[1:]:
            if part not in known:
                raise LexiconError(
                    f"asc read '{part.replace('_', ' ')}' as the adposition, case or marker of the slot {slot}, and "
                    f"the corpus has none such.{suggestion(part, known)} {advice}"
                )
    for word, _ in fixed_words(typed.fixed):
        # "Convertirse en algo" was typed in the entry of "convertir".
        if word.startswith(entry.verb) and word != entry.verb and word in table.frames.verbs()["verb"]:
            raise LexiconError(f"'{word}' has an entry of its own. Add the pattern there. {advice}")


def _is_rather(other: Reading, own: Reading, counter: EntryCounter) -> bool:
    """Return whether words fit another verb better. "Give up sth" does, but "put sth on sth" is no "put on"."""
    if other.verb == own.verb:
        return False
    if own.fixed:
        return True
    is_seen_here = _VerbFrames(counter, own.verb).showing(own) > 0
    return not is_seen_here and _VerbFrames(counter, other.verb).showing(other) > 0


def _slot_labels(choices: Sequence[Choice], text: str, label: Labeller) -> tuple[tuple[Choice, str], ...]:
    """Return the labels that were typed more narrowly than asc has them: "to sb" for "to sb/sth"."""
    narrower = []
    done = 0
    for choice in choices:
        usual = label(choice.required)
        words = ("|".join(map(re.escape, [word, *word.split("/")])) for word in usual.split())
        spellings = re.compile(r"(?<![\w/])" + " ".join(f"(?:{word})" for word in words) + r"(?![\w/])")
        found = spellings.search(text, done)
        if not found:  # One label has another spelling, so the others may have been mistaken for each other.
            return ()
        done = found.end()
        if found[0] != usual:
            narrower.append((choice, found[0]))
    return tuple(narrower)


class _VerbFrames:
    """A verb's frames with their clauses. A goal in them has the forms that it takes with this verb."""

    def __init__(self, counter: EntryCounter, verb: str) -> None:
        self.table = counter.table
        choices = self.table.inventory.choices
        forms: defaultdict[str, tuple[Slot, ...]] = defaultdict(tuple)
        for member, slot in self.table.lexemes.pools.filter(pl.col("verb") == verb)["member", "slot"].rows():
            forms[choices[slot].name] += choices[member].variants

        own = self.table.frames.only(pl.Series([verb], dtype=pl.Categorical))
        self.frames = []
        for slots, clauses in gathered(own.slots(), "frame", "clauses")["slots", "clauses"].rows():
            frame = self.table.inventory.construction(slots).choices
            self.frames.append(
                ([replace(one, variants=forms[one.name]) if one.name else one for one in frame], clauses)
            )
        obliques = counter.background.adjuncts.group_by("slot").agg((pl.col("count") + pl.col("arguments")).sum())
        self.with_any_verb = dict(obliques.rows())

    def having(self, choices: Sequence[Choice]) -> int:
        """Return how many of the verb's clauses have all these slots."""
        fits = partial(covers_choice, optional=self.table.rules.matching)
        return sum(clauses for frame, clauses in self.frames if can_pair(choices, frame, fits))

    def showing(self, reading: Reading) -> int:
        return self.having([choice for choice in self.narrowed(reading.construction).choices if not choice.optional])

    def narrowed(self, typed: Construction) -> Construction:
        """A label can stand for several slots. Take those that most of the verb's clauses have together.

        The two labels of "give sb sth" are `iobj` and `obj`, and those of "call sb sth" `obj` and `xcomp`. Where the
        verb does not tell, the corpus does: the "etwas" of "bei etwas" is a dative. With an adjective that does not
        tell, the clause of "it is sad that ..." is the subject.
        """
        is_impersonal = not self.table.rules.heads_are_verbs and any(map(is_dummy, typed.choices))

        def support(choices: tuple[Choice, ...]) -> tuple[int, ...]:
            singly = sum(self.having([choice]) for choice in set(choices))
            governed = [slot for choice in choices for slot in choice.variants if slot.adposition]
            elsewhere = sum(self.with_any_verb.get(slot.number, 0) for slot in governed)
            known = sum(slot.number in self.table.inventory.slots for choice in choices for slot in choice.variants)
            has_clause_as_subject = any(slot.relation == "csubj" for choice in choices for slot in choice.variants)
            return self.having(choices), singly, is_impersonal and has_clause_as_subject, elsewhere, known

        return Construction(max(islice(product(*map(_meanings, typed.choices)), MAX_VARIANTS), key=support))


def _meanings(choice: Choice) -> list[Choice]:
    """Return each slot that a label can stand for. The "on/upon" of "depend on/upon sth" stays one choice."""
    meanings = defaultdict(list)
    for slot in choice.variants:
        meanings[replace(slot, adposition="") if slot.relation in OBLIQUES else slot].append(slot)
    return [replace(choice, variants=tuple(slots)) for slots in meanings.values()] or [choice]
