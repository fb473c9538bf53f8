"""Reading a dictionary's patterns: `viima läbi mida`, `give (sb) sth`, `take sth into account`, `nsubj V obj`.

A pattern may have several readings. "Put sth on sth" could be the verb "put on", and the corpus must tell.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from asc.constructions.inventory import number_of
from asc.constructions.notation import OBLIQUES, POOLS, SUBJECT, VERB, Choice, Construction, Slot
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.words import respelt
from asc.entries.typed_labels import MEASURE, FixedWord, LabelReader
from asc.entries.typed_verbs import VerbSpeller
from asc.entries.typed_words import BRACKETED, HEADWORD, code_label, is_slot, split_pattern
from asc.entries.verb_slots import VerbSlots
from asc.errors import TableError
from asc.files import with_lines
from asc.rules import Rules
from asc.tables import TableSource, read_table, table_name
from asc.tables.dictionaries import pattern_rows
from asc.tables.reading import NoHeader, read_only_column

ANY_OBJECT = Choice.parse("iobj/obj")
PREDICATIVE = Slot("xcomp")
# A verb with one of these has what the code "[T]" asks for.
COMPLEMENTS = ("obj", "iobj", "ccomp", "xcomp")


@dataclass(frozen=True, eq=False)
class Reading:
    """No two are equal, since constructions that differ only in brackets are, and these have different clauses.

    The slots in `persons` were typed as "sb". Where "sth" is read as a predicative noun too, as in "call sb sth",
    `as_object` is the reading in which it is not. An adjective `has_subject` in "be good", and none in "good + noun".
    For any other pattern that is None, since either will do.
    """

    verb: str
    construction: Construction
    fixed: tuple[FixedWord, ...] = ()
    passive: bool = False
    persons: frozenset[Slot] = frozenset()
    passed_over: tuple[str, ...] = ()
    as_object: "Reading | None" = None
    has_subject: bool | None = None

    def as_written(self, rules: Rules) -> "Reading":
        """Return the reading in which an adjective's `V` is only an attribute, and its `nsubj V` only a predicate."""
        if self.fixed or not is_told_by_subject(self.construction, rules):
            return self
        return replace(self, has_subject=bool(self.construction.choices))

    @property
    def has_measure(self) -> bool:
        """Whether "sth" is read as the "an hour" of "it lasts an hour" too."""
        return any(MEASURE in choice.variants and len(choice.variants) > 1 for choice in self.construction.choices)


def is_told_by_subject(construction: Construction, rules: Rules) -> bool:
    """Return whether this is an adjective with no complement: "good + noun" is `V`, and "be good" `nsubj V`."""
    return rules.pos == "adj" and not construction.without(SUBJECT).choices


class Pattern(NamedTuple):
    """A row of a dictionary as it was typed. Where it has no `readings`, `problem` says why."""

    verb: str
    text: str
    readings: tuple[Reading, ...]
    problem: str = ""
    where: str = ""
    remarks: tuple[str, ...] = ()


class _Asides(NamedTuple):
    """A pattern without its grammar codes and `remarks`, and the label that those codes imply."""

    rest: str
    implied: str
    remarks: tuple[str, ...]


def read_dictionary(source: TableSource) -> pl.DataFrame:
    """Return the rows of a table of patterns. A table of one column may have any header."""
    try:
        table = read_table(source, [], [("pattern", "construction", "expression")], with_lines)
    except NoHeader as fault:
        table = read_only_column(source, "pattern", fault, with_lines)
    if (table["pattern"] == "").all():
        raise TableError(f"{table_name(source)} has a header but no patterns. For a bare verb, write V.")
    return pattern_rows(table)


def read_patterns(table: pl.DataFrame, corpus: ClauseTable, verbs: Collection[str]) -> list[Pattern]:
    """Return a dictionary's distinct patterns. The verb has a column of its own, or is among the pattern's words.

    `verbs` are the corpus's.
    """
    reader = _PatternReader(corpus, verbs)
    patterns = {}
    for row in table.with_columns(rewritten=_rewritten(pl.col("pattern"), corpus)).iter_rows(named=True):
        typed = (row.get("verb", ""), row["pattern"])
        if typed not in patterns:
            patterns[typed] = reader.read(*typed, row["rewritten"], where=f"row {row['row']}: ")
    return list(patterns.values())


def read_pattern(verb: str, text: str, corpus: ClauseTable) -> Pattern:
    """Return one pattern of a verb."""
    reader = _PatternReader(corpus, {verb, *corpus.frames.verbs()["verb"]})
    return reader.read(verb, text, pl.select(_rewritten(pl.lit(text), corpus)).item(), where="")


def _rewritten(text: pl.Expr, corpus: ClauseTable) -> pl.Expr:
    in_any_case = {f"(?i){pattern}": new for pattern, new in corpus.rules.labels.rewritings.items()}
    return respelt(text, in_any_case)


class _PatternReader:
    def __init__(self, table: ClauseTable, verbs: Collection[str]) -> None:
        self.table = table
        self.rules = table.rules
        self.verbs = verbs
        self.labels = LabelReader(table.rules, table.inventory.slots.values())
        self.participles = {form: lemma for lemma, form in table.lexemes.participles.rows()}
        self.with_measures = set(table.lexemes.pools.filter(member=number_of(Choice.of(MEASURE)))["verb"])
        predicatives = table.lexemes.pools.filter(member=number_of(Choice.of(PREDICATIVE)))
        self.with_predicatives = set(predicatives["verb"])
        self.expressions = set(table.lexemes.origins.drop_nulls("expression_of")["verb"])
        self.by_word: defaultdict[str, list[str]] = defaultdict(list)
        for verb in sorted(verbs):
            for word in verb.split():
                self.by_word[word].append(verb)
        self.slots = VerbSlots(table)
        self.speller = VerbSpeller(table, verbs, self.labels.words() | self.labels.adpositions)
        self.has_particles = any(" " in verb and verb.split()[-1] in self.labels.adpositions for verb in verbs)
        self.passives = [form.lower() for form in (self.rules.labels.passive, self.rules.labels.plain_passive) if form]

    def read(self, named: str, typed: str, rewritten: str, where: str) -> Pattern:
        named = named and self.speller.known(named)
        if not typed and not named:
            return Pattern("", "", (), f"{where}there is neither a verb nor a pattern.")
        try:
            asides = self._split_off_asides(self._without_its_noun(self._with_slashes(rewritten)), named, where)
            words = self.speller.with_known_labels(split_pattern(asides.rest, self.rules))
            readings = self._readings_in_any_spelling(named.split(), words, asides.implied, where)
        except TableError as fault:
            return Pattern(named, typed or named, (), str(fault), where)
        readings = [self._with_its_use(self._with_bare_adpositions(one), rewritten) for one in readings]
        return Pattern(readings[0].verb, typed or readings[0].verb, tuple(readings), "", where, asides.remarks)

    def _with_slashes(self, typed: str) -> str:
        """Return "depend on/upon sth" for "depend on, upon sth"."""

        def divider(found: re.Match[str]) -> str:
            are_adpositions = {found[1].lower(), found[2].lower()} <= self.labels.adpositions
            return f"{found[1]}/" if are_adpositions else found[0]

        return re.sub(r"(\w+), (?=(\w+))", divider, typed)

    def _without_its_noun(self, typed: str) -> str:
        """The "noun" of "former + noun" is no fixed word."""
        before, _, after = self.rules.labels.attributive.partition("{verb}")
        return typed.removeprefix(before).removesuffix(after)

    def _with_its_use(self, reading: Reading, typed: str) -> Reading:
        """Tell "afraid + noun" from "be afraid", and `V` from `nsubj V`. The adjective alone is either."""
        with_copula = self.rules.labels.predicative.replace("{verb}", reading.verb).lower()
        if typed.lower() == with_copula and with_copula != reading.verb:
            return replace(reading, has_subject=True)
        is_notation = VERB.lower() in typed.lower().split()
        is_attribute = self._without_its_noun(typed) != typed
        return reading.as_written(self.rules) if is_notation or is_attribute else reading

    def _readings_in_any_spelling(self, named: list[str], words: list[str], implied: str, where: str) -> list[Reading]:
        """Read the words as they are. If that leaves a word unknown, it may be the verb in another spelling."""
        readings = self._readings(named, words, implied, where)
        verb = readings[0].verb
        is_known = verb in self.verbs
        if is_known and not readings[0].fixed:
            return readings
        # Beside a verb that is known, one word alone is likelier a noun than another verb.
        other = self.speller.with_headword(words, shortest=2 if is_known and not named else 1)
        if not other and not is_known:
            other = self.speller.with_lemma(words or named, verb)
            named = []
        with suppress(TableError):
            others = self._readings(named, other, implied, where) if other else []
            if others and others[0].verb in self.verbs:
                return others
        return readings

    def _with_bare_adpositions(self, reading: Reading) -> Reading:
        """The "con" of "contar con" stands for its oblique, unless the language has verbs like "give up"."""
        bare = [fixed for fixed in reading.fixed if not fixed.adposition and fixed.word in self.labels.adpositions]
        if self.has_particles or not bare:
            return reading
        slots = [slot for slot in self.table.inventory.slots.values() if slot.relation in (*OBLIQUES, "iobj")]
        obliques = [
            Choice.of(*sorted((slot for slot in slots if slot.adposition == one.word), key=str)) for one in bare
        ]
        construction = Construction((*reading.construction.choices, *obliques))
        return replace(reading, construction=construction, fixed=tuple(one for one in reading.fixed if one not in bare))

    def _split_off_asides(self, typed: str, named: str, where: str) -> _Asides:
        """Take the code and the remark out of "[T] think sth of sb (formal)"."""
        rest = typed
        implied = ""
        remarks = []
        for found in BRACKETED.finditer(typed):
            if any(found[0].lower() in passive for passive in self.passives):
                continue
            code, plus, following = found[1].partition("+")
            label = code_label(code, self.rules)
            # In "want [+ to infinitive]" and "put [T + adv]", square brackets make nothing optional.
            is_bare_plus = found[0].startswith("[") and plus and not code.strip()
            if label is not None or is_bare_plus:
                implied = label or implied
                rest = rest.replace(found[0], f" {following} ", 1)
            elif found[1].strip() not in POOLS and self.labels.is_remark(found[1], where):
                remarks.append(found[1].strip())
                rest = rest.replace(found[0], " ", 1)
        if not named and not split_pattern(rest, self.rules):
            raise _no_verb(typed, where)
        return _Asides(rest, implied, tuple(remarks))

    def _readings(self, named: list[str], words: list[str], implied: str, where: str) -> list[Reading]:
        named = _without(named, self.rules.labels.before_verb) or named
        # "Be based on sth" has the verb of its column, though not in that form.
        if not named or _without(named, self._as_active(words) or []):
            # So has "it takes sth to do".
            lacking = _without(_without(named, words), map(self._lemma, words))
            words = _with_verb(words, lacking, self.rules.labels.free_order)
            named = [self._as_typed(word, words) for word in named]
        active = self._as_active(words)
        if active:
            named = self._as_active(named) or [word for word in named if word in active]
            words = active
        readings: list[Reading] = []
        faults = []
        for head in self._headwords(named or words, where):
            lemma = self._lemma(head)
            for verb in self._possible_verbs(lemma, words):
                rest = _without(words, _without(verb.split(), [lemma]))
                at = rest.index(head)
                before = rest[:at]
                after = rest[at + 1 :]
                try:
                    own = self._readings_of(verb, before, after, where)
                except TableError as fault:
                    faults.append(fault)
                    continue
                if active:
                    own = [_in_the_passive(reading) for reading in own]
                elif head != lemma and head in self.participles:  # "Based on sth", but also "used to do sth".
                    own += [_in_the_passive(reading) for reading in own]
                elif implied:
                    own = [one for reading in own for one in self._with_implied(reading, implied, where)]
                readings += own
                if verb in self.with_predicatives and not self._is_notation([*before, *after]):
                    readings += filter(None, map(_with_predicative, own))
        if not readings:
            raise faults[-1]
        return [reading for reading in readings if not _is_known_expression(reading, readings)]

    def _as_typed(self, lemma: str, words: list[str]) -> str:
        return lemma if lemma in words else next(word for word in words if self._lemma(word) == lemma)

    def _with_implied(self, reading: Reading, implied: str, where: str) -> list[Reading]:
        """The code of "[T] eat" adds an object, and that of "[T] think sth of sb" says nothing new.

        Beside an oblique the corpus must tell, since dictionaries give it to "accuse of sth" and to "look after sb".
        """
        choices = reading.construction.choices
        has_fixed_object = any(not fixed.adposition for fixed in reading.fixed) or reading.verb in self.expressions
        if has_fixed_object or any(slot.relation in COMPLEMENTS for slot in reading.construction.slots):
            return [reading]
        added = self.labels.read(implied, where).construction.choices
        longer = replace(reading, construction=Construction((*added, *choices)))
        return [longer, reading] if reading.construction.complements else [longer]

    def _as_active(self, words: list[str]) -> list[str] | None:
        """Return "base on sth" for "be based on sth", and None for what is no passive."""
        text = f" {' '.join(words)} "
        for form in self.passives:
            before, field, after = re.split(r"(\{\w+\})", form, maxsplit=1) if "{" in form else (form, "", "")
            for found in re.finditer(rf" {re.escape(before)}(\S+){re.escape(after)}(?= )", text):
                lemma = self.participles.get(found[1]) if field == "{participle}" else found[1]
                if lemma:
                    return text.replace(found[0], f" {lemma}", 1).split()
        return None

    def _headwords(self, words: list[str], where: str) -> list[str]:
        """Return the words that may be the verb: one that is no label, or the "do" of "do your best"."""
        unmarked = [word for word in words if word not in self.rules.labels.before_verb] or words
        others = words if len(words) == 1 else self.labels.other_words(" ".join(words), where)
        others = [word for word in others if word in unmarked and word != VERB.lower()]
        verbs = [word for word in unmarked if word in self.verbs]
        if verbs and verbs[0] == unmarked[0] and verbs[0] not in others and not self.rules.labels.free_order:
            return [verbs[0], *filter(self._is_verb, others[:1])]
        # The करना of "मदद करना" is a label too.
        if self.rules.labels.verb_last and verbs[-1:] == unmarked[-1:] and not any(map(self._is_verb, others[-1:])):
            return verbs[-1:]
        if others:
            return [self._likeliest_verb(others, has_labels=len(others) < len(words))]
        if verbs:
            return verbs[:1]
        raise _no_verb(" ".join(words), where)

    def _likeliest_verb(self, words: list[str], has_labels: bool) -> str:
        """The verb stands where the rules put it in an expression, "take place" or "aru saama", or at the other end."""
        if not self.rules.heads_are_verbs:
            # A corpus has "about" as an adjective now and then, but it is not the headword of "curious about sth".
            words = [word for word in words if word not in self.labels.adpositions] or words
        ends = [words[0], words[-1]]
        if self.rules.verbs.expression_name.endswith("{verb}"):
            ends.reverse()
        if self.rules.labels.obliques_first:  # Chinese prepositions are verbs too.
            ends.sort(key=lambda word: word in self.labels.adpositions)
        # With labels beside it, a verb that the corpus lacks comes first: "aasima kelle kallal".
        return next(filter(self._is_verb, ends), words[0] if has_labels else ends[0])

    def _is_verb(self, word: str) -> bool:
        return self._lemma(word) in self.verbs

    def _lemma(self, word: str) -> str:
        """Return "take" for the "takes" of "it takes sth to do", and "use" for the "used" of "used to do"."""
        endings = self.rules.labels.verb_endings
        lemmas = [word.removesuffix(ending) + own for ending, own in endings.items() if word.endswith(ending)]
        return next((lemma for lemma in [word, self.participles.get(word, word), *lemmas] if lemma in self.verbs), word)

    def _possible_verbs(self, plain: str, words: list[str]) -> list[str]:
        """Return the particle verbs and expressions that have nothing but these words, and then the plain verb."""
        available = Counter({plain, *self.rules.labels.ignored}) | Counter(words)
        longer = [verb for verb in self.by_word[plain] if verb != plain and Counter(verb.split()) <= available]
        return [*sorted(longer, key=len, reverse=True), plain]

    def _readings_of(self, verb: str, before: list[str], after: list[str], where: str) -> list[Reading]:
        if len(before) == 1:
            before = _without(before, self.rules.labels.before_verb)
        if not self._is_notation([*before, *after]):
            ways = [False, True] if verb in self.with_measures else [False]
            labelled = [self.labels.read(" ".join(after), where, " ".join(before), way) for way in ways]
            readings = [Reading(verb, **one._asdict()) for one in labelled]
            return [replace(one, construction=self.slots.with_object(one.construction, verb)) for one in readings]
        construction = Construction.parse(" ".join([*before, *after]), where)
        construction.check_relations(self.rules.slots, where)
        return [Reading(verb, construction)]

    def _is_notation(self, words: list[str]) -> bool:
        """A pool's name alone is no sign of it, since the "place" of "take place" is a word."""
        starts_with_slot = bool(words) and is_slot(words[0], self.rules)
        is_plain = all(is_slot(word, self.rules) or word.strip("()") in POOLS for word in words)
        # Czech "v" is a preposition.
        has_verb = VERB.lower() in words and (starts_with_slot or VERB.lower() not in self.labels.adpositions)
        return has_verb or words == [VERB.lower()] or (starts_with_slot and (is_plain or "+" in words))


def _no_verb(text: str, where: str) -> TableError:
    return TableError(f"{where}'{text}' has no verb. Write it in the pattern, or in a column 'verb'.")


def _with_verb(words: list[str], lacking: list[str], is_free: bool) -> list[str]:
    """Put in what a pattern lacks of the verb in its column: at the start, or for the "~" of "it ~ that ..."."""
    at = words.index(HEADWORD) if HEADWORD in words and not is_free else 0
    return [*words[:at], *lacking, *words[at:]]


def _in_the_passive(reading: Reading) -> Reading:
    """Clauses are kept as actives, so the subject of "be given sth" is an object."""
    return replace(reading, construction=Construction((ANY_OBJECT, *reading.construction.choices)), passive=True)


def _with_predicative(reading: Reading) -> Reading | None:
    """Let the last "sth" be a predicative noun too, as in "become sth" and "be called sth", if there is one."""
    choices = list(reading.construction.choices)
    things = [at for at, choice in enumerate(choices) if Slot("obj") in choice.variants and choice != ANY_OBJECT]
    if not things or any(slot.relation == PREDICATIVE.relation for slot in reading.construction.slots):
        return None
    last = choices[things[-1]]
    choices[things[-1]] = replace(last, variants=(*last.variants, PREDICATIVE))
    return replace(reading, construction=Construction(tuple(choices)), as_object=reading)


def _is_known_expression(reading: Reading, readings: list[Reading]) -> bool:
    """Plain "saama" with the fixed word "hakkama" would get only the few clauses that "hakkama saama" has missed."""
    in_verbs = {word for other in readings if " " in other.verb for word in other.verb.split()}
    return " " not in reading.verb and any(fixed.word in in_verbs for fixed in reading.fixed)


def _without(words: list[str], unwanted: Iterable[str]) -> list[str]:
    rest = list(words)
    for word in unwanted:
        if word in rest:
            rest.remove(word)
    return rest
