"""From a dictionary's labels back to slots: `kelle kallal` is obl+gen+kallal, and `kuhu` any goal.

Brackets make a slot optional, and `+` only separates. A word that is no label is an adposition, which belongs to the
label beside it, or else a fixed word, as in "take sth into account".
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from asc.constructions.notation import CLAUSAL, OBLIQUES, SUBJECT, Choice, Construction, Slot
from asc.entries.labels import SIDES, Labeller, is_dummy
from asc.entries.typed_words import DOTS, Word, is_slot, label_words, typed_words
from asc.errors import TableError, suggestion
from asc.rules import Rules

Phrase = tuple[str, ...]

LISTED = 12
ONE_A_ROW = "Give each alternative a row of its own."
# Vowel signs are no letters to `\w`.
LETTERS = r"(?:[^\W\d]|(?!\w)[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963])+"
ORDINARY_WORD = re.compile(rf"{LETTERS}(['’/-]{LETTERS})*")
# Without case or adposition, an oblique is a time or a measure, and seldom governed.
MEASURE = Slot("obl")
# The "it" of "it takes time to learn".
BEFORE_A_CLAUSE = Slot("expl", adposition="subj")
# An adposition beside a label makes a slot of one of these.
MARKED = (*OBLIQUES, "xcomp", "advcl", "acl")


class FixedWord(NamedTuple):
    word: str
    adposition: str = ""

    def __str__(self) -> str:
        words = [*filter(None, self.adposition.split("_")), self.word]
        return f"[{' '.join(words)}]"


class _Label(NamedTuple):
    """A label in a typed pattern: what it can mean, and the other words since the label before it."""

    choice: Choice
    before: list[Word]
    is_person: bool


class Labelled(NamedTuple):
    """What a pattern's labels say. Only `persons` fill some slots, and some bracketed words are `passed_over`."""

    construction: Construction
    fixed: tuple[FixedWord, ...]
    persons: frozenset[Slot]
    passed_over: tuple[str, ...]


class _Vocabulary:
    """What each label can mean, among these choices.

    Any `others` that are spelt alike count too: "à qn" is the label of `iobj`, and half that of `obl+à`.
    """

    def __init__(
        self, choices: Iterable[Choice], others: Iterable[Choice], rules: Rules, adpositions: Collection[str]
    ) -> None:
        self.rules = rules
        self.meanings: dict[Phrase, Choice] = {}
        label = Labeller(rules)

        def spellings(choice: Choice) -> set[Phrase]:
            texts = {label.narrowed(label(choice), side) for side in (None, *SIDES)}
            return {spelling for text in texts for spelling in _spellings(label_words(text, rules))}

        for choice in choices:
            for spelling in spellings(choice):
                known = self.meanings.get(spelling, Choice(()))
                self.meanings[spelling] = Choice.of(*known.variants, *choice.variants)
        for choice in others:
            for spelling in spellings(choice) & self.meanings.keys():
                self.meanings[spelling] = Choice.of(*self.meanings[spelling].variants, *choice.variants)
        for name, text in rules.labels.classes.items():
            self.meanings[label_words(text, rules)] = Choice((), name)
        # The dots of "that ..." may be left out, unless the word then means something else, as "about" would.
        for phrase, choice in list(self.meanings.items()):
            is_marker = phrase[-1:] == (DOTS,) and len(phrase) > 1
            is_conjunction = any(Choice.of(slot) in label.known and not slot.verb_form for slot in choice.variants)
            if is_marker and ("_".join(phrase[:-1]) not in adpositions or is_conjunction):
                self.meanings.setdefault(phrase[:-1], choice)
        self.longest = max(map(len, self.meanings), default=1)

    def first_label(self, words: list[Word]) -> tuple[Choice | None, list[Word]]:
        """Return the longest label that the words start with, if any, and the words after it."""
        for size in range(min(len(words), self.longest), 0, -1):
            if choice := self._meaning(tuple(word.text for word in words[:size])):
                return replace(choice, optional=words[size - 1].optional), words[size:]
        return None, words

    def _meaning(self, phrase: Phrase) -> Choice | None:
        if phrase in self.meanings:
            return self.meanings[phrase]
        if len(phrase) == 1 and is_slot(phrase[0], self.rules):
            return Choice.parse(phrase[0])
        halves = _halves(phrase)
        if not all(half in self.meanings and not self.meanings[half].name for half in halves):
            return None
        return Choice.of(*(slot for half in halves for slot in self.meanings[half].variants))


class LabelReader:
    """`slots` are the corpus's, which tell its adpositions and the markers of its clauses."""

    def __init__(self, rules: Rules, slots: Collection[Slot] = ()) -> None:
        self.rules = rules
        self.postpositions = rules.labels.adposition.startswith("{label}")
        self.adpositions = {slot.adposition for slot in slots if slot.relation in OBLIQUES}
        is_joined = " " not in rules.labels.adposition
        whole = [Choice.of(slot) for slot in slots if _is_read_whole(slot) or (is_joined and slot.adposition)]
        others = [Choice.of(slot) for slot in slots if slot.adposition and slot.relation in MARKED]
        choices = [*Labeller(rules).known, *whole]
        if not rules.heads_are_verbs:
            # The labels of a verb's other slots are inherited, but cannot be meant.
            choices = [choice for choice in choices if choice.variants[0].relation in rules.slots]
        subjects = [choice for choice in choices if choice.is_subject]
        complements = [choice for choice in choices if not choice.is_subject]
        late = [choice for choice in subjects if rules.labels.clause_last and choice.variants[0].relation == "csubj"]
        self.subjects = _Vocabulary(subjects, [], rules, self.adpositions)
        self.complements = _Vocabulary([*complements, *late], others, rules, self.adpositions)
        self.all_but_dummies = _Vocabulary(
            [*complements, *(choice for choice in subjects if not is_dummy(choice))], others, rules, self.adpositions
        )

    def other_words(self, text: str, where: str) -> list[str]:
        """Return the words that are no part of a label. The verb is among them."""
        _, words = self._split_off_subjects(typed_words(text, self.rules, where))
        labels, last_words = _find_labels(words, self.all_but_dummies)
        return [word.text for words in [*(label.before for label in labels), last_words] for word in words]

    def words(self) -> set[str]:
        return {word for phrase in self.all_but_dummies.meanings for word in phrase}

    def is_remark(self, bracketed: str, where: str) -> bool:
        """Return whether words in brackets are neither labels nor an adposition: "formal", "not in progressive"."""
        words = typed_words(bracketed, self.rules, where)
        if not words or self.adpositions.intersection(_adpositions(words)):
            return False
        # The "to" of "(to) do" is only a part of a label.
        is_in_a_label = len(words) == 1 and words[0].text in self.words()
        return not is_in_a_label and not _find_labels(words, self.all_but_dummies)[0]

    def read(self, text: str, where: str, before: str = "", measures: bool = False) -> Labelled:
        """`before` is what stands before the verb. A subject follows it only after a dummy, or in a free order.

        With `measures`, "sth" may be the "an hour" of "it lasts an hour".
        """
        subjects, rest = self._split_off_subjects(typed_words(before, self.rules, where))
        may_follow = self.rules.labels.free_order or any(map(is_dummy, subjects))
        words = [*rest, *typed_words(text, self.rules, where)]
        labels, last_words = _find_labels(words, self.all_but_dummies if may_follow else self.complements)
        between = [*(label.before for label in labels), last_words]
        self._check_words([word.text for words in between for word in words], where)
        left_over = [between.pop(0 if self.postpositions else -1)]
        choices = []
        for label, beside in zip(labels, between, strict=True):
            adposition, others = self._split_off_adposition(beside, label.choice)
            choices.append(_with_adposition(label.choice, adposition, measures))
            left_over.append(others)
        if not all(choice.variants or choice.name for choice in choices):
            some = ", ".join(list(dict.fromkeys(self.rules.labels.slots.values()))[:LISTED]) or "none"
            raise TableError(f"{where}'{text}' has an adposition where no label takes one. The labels are: {some}")
        construction = Construction((*_telling_subjects(subjects, choices), *choices))
        required = [[word.text for word in words if not word.optional] for words in left_over]
        return Labelled(
            construction,
            fixed=tuple(self._fixed_word(words, where) for words in required if words),
            persons=_only_of_persons(labels, choices),
            passed_over=tuple(word.text for words in left_over for word in words if word.optional),
        )

    def _split_off_subjects(self, words: list[Word]) -> tuple[list[Choice], list[Word]]:
        subjects = []
        while not self.rules.labels.free_order:
            subject, rest = self.subjects.first_label(words)
            if not subject or not subject.is_subject:
                break
            subjects.append(subject)
            words = rest
        return subjects, words

    def _check_words(self, words: list[str], where: str) -> None:
        for word in words:
            if word.isdecimal():
                raise TableError(f"{where}'{word}' is a number. Leave it out, or put a semicolon between two patterns.")
            if not ORDINARY_WORD.fullmatch(word) and word not in self.adpositions:
                raise TableError(f"{where}'{word}' is no label, and no word.{suggestion(word, self.words() - {word})}")
            if "/" in word and any((half,) in self.complements.meanings for half in word.split("/")):
                raise TableError(f"{where}'{word}' is half a label. {ONE_A_ROW}")

    def _split_off_adposition(self, words: list[Word], choice: Choice) -> tuple[list[Word], list[Word]]:
        """Of the "attention to" before "sth", the longest adposition that the corpus has is the label's."""
        for size in range(len(words), 0, -1):
            own, rest = (words[:size], words[size:]) if self.postpositions else (words[-size:], words[:-size])
            if self.adpositions.intersection(_adpositions(own)):
                return own, rest
        # A preposition that the corpus lacks is known by its place. A postposition is, only after a genitive.
        takes_one = not self.postpositions or all(slot.case == "gen" for slot in choice.variants)
        return (words, []) if takes_one and _unmarked(choice) else ([], words)

    def _fixed_word(self, words: list[str], where: str) -> FixedWord:
        """Of "into full account", the last word that is no adposition is the fixed one."""
        if alternatives := [word for word in words if "/" in word]:
            raise TableError(f"{where}'{alternatives[0]}' is no label. {ONE_A_ROW}")
        nouns = [word for word in words if word not in self.adpositions] or words
        adposition = [word for word in words if word not in nouns]
        return FixedWord(nouns[-1], "_".join(adposition))


def _is_read_whole(slot: Slot) -> bool:
    """A clause's marker is part of its label, and so is an indirect object's adposition, where it can have one."""
    is_clause = slot.relation in ("ccomp", "csubj", "acl") or (slot.relation == "xcomp" and slot.verb_form == "fin")
    return is_clause or (slot.relation == "iobj" and bool(slot.adposition))


def _telling_subjects(subjects: list[Choice], others: list[Choice]) -> list[Choice]:
    """Leave out an ordinary subject, which the "it" of "it costs sth" is too."""
    has_clause = any(slot.relation in CLAUSAL for choice in others for slot in choice.variants)
    ordinary = [SUBJECT] if has_clause else [SUBJECT, Choice.of(BEFORE_A_CLAUSE)]
    return [subject for subject in subjects if subject not in ordinary]


def _only_of_persons(labels: list[_Label], choices: list[Choice]) -> frozenset[Slot]:
    """In "give sb sth", `obj` can be either label, so only `iobj` is surely a person."""
    persons: set[Slot] = set()
    others: set[Slot] = set()
    for label, choice in zip(labels, choices, strict=True):
        (persons if label.is_person else others).update(choice.variants)
    return frozenset(persons - others)


def _find_labels(words: list[Word], vocabulary: _Vocabulary) -> tuple[list[_Label], list[Word]]:
    """Return the labels, and the words after the last."""
    labels = []
    loose: list[Word] = []
    while words:
        choice, rest = vocabulary.first_label(words)
        if choice:
            is_person = words[0].text in vocabulary.rules.labels.persons
            labels.append(_Label(choice, loose, is_person))
            loose = []
            words = rest
        else:
            loose += words[:1] if words[0].text != DOTS else []
            words = words[1:]
    return labels, loose


def _halves(phrase: Phrase) -> list[Phrase]:
    return list(product(*(word.split("/") for word in phrase)))


def _spellings(label: Phrase) -> set[Phrase]:
    """A label like "(clause)" can be written without its brackets, and "sb/sth" as either half."""
    without_brackets = tuple(word.strip("<>") for word in label)
    return {label, without_brackets, *_halves(without_brackets)}


def _adpositions(words: list[Word]) -> list[str]:
    """Return "out_of" for "out of", and both "on" and "upon" for "on/upon"."""
    return ["_".join(half) for half in _halves(tuple(word.text for word in words))]


def _alone(choice: Choice, measures: bool) -> Choice:
    """Return the slots that a label can mean with no adposition beside it."""
    slots = [slot for slot in choice.variants if measures or slot != MEASURE] or list(choice.variants)
    # "To do" is `xcomp+to+inf`. The general `xcomp+inf`, which "(to) do" labels too, would let in the bare one.
    slots = [slot for slot in slots if slot.adposition or not _is_refined_by(slot, slots)]
    return replace(choice, variants=tuple(slots))


def _with_adposition(choice: Choice, words: list[Word], measures: bool) -> Choice:
    """Return the slots that a label can mean together with the adposition in these words."""
    if not words:
        return _alone(choice, measures)
    slots = [replace(slot, adposition=one) for one in _adpositions(words) for slot in _unmarked(choice)]
    in_brackets = all(word.optional for word in words)
    if in_brackets and not choice.optional:  # "Keep (on) doing".
        slots += _alone(choice, measures).variants
    # The "off" of "take off (sth)" cannot be absent, and so neither can a slot that it marks.
    return replace(Choice.of(*slots), optional=choice.optional and in_brackets)


def _unmarked(choice: Choice) -> list[Slot]:
    return [slot for slot in choice.variants if slot.relation in MARKED and not slot.adposition]


def _is_refined_by(slot: Slot, others: list[Slot]) -> bool:
    return any(other.adposition and replace(other, adposition="") == slot for other in others)
