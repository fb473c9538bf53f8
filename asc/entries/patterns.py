"""Reading a dictionary's patterns: `viima läbi mida`, `give (sb) sth`, `take sth into account`, `nsubj V obj`.

A pattern may have several readings. "Put sth on sth" could be the verb "put on", and the corpus must tell.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from asc.constructions.inventory import number_of
from asc.constructions.notation import POOLS, VERB, Choice, Construction
from asc.constructions.selection import verb_names
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.typed_labels import MEASURE, FixedWord, LabelReader
from asc.entries.typed_words import HEADWORD, is_slot, split_pattern
from asc.errors import TableError
from asc.tables import TableSource, read_table, table_name
from asc.tables.reading import NoHeader, read_only_column

ANY_OBJECT = Choice.parse("iobj/obj")


@dataclass(frozen=True, eq=False)
class Reading:
    """No two are equal, since constructions that differ only in brackets are, and these have different clauses."""

    verb: str
    construction: Construction
    fixed: tuple[FixedWord, ...] = ()
    passive: bool = False


class Pattern(NamedTuple):
    """A row of a dictionary as it was typed. Where it has no `readings`, `problem` says why."""

    verb: str
    text: str
    readings: tuple[Reading, ...]
    problem: str = ""
    where: str = ""


def read_patterns(source: TableSource, corpus: ClauseTable, verbs: Collection[str]) -> list[Pattern]:
    """Return a table's distinct patterns. The verb has a column of its own, or is among the pattern's words.

    `verbs` are the corpus's. A table of one column may have any header.
    """
    try:
        table = read_table(source, [], [("pattern", "construction", "expression")])
    except NoHeader as fault:
        table = read_only_column(source, "pattern", fault)
    if (table["pattern"] == "").all():
        raise TableError(f"{table_name(source)} has a header but no patterns. For a bare verb, write V.")
    reader = _PatternReader(corpus, verbs)
    patterns = {}
    for row in table.iter_rows(named=True):
        typed = (row.get("verb", ""), row["pattern"])
        if typed not in patterns:
            patterns[typed] = reader.read(*typed, where=f"row {row['row']}: ")
    return list(patterns.values())


class _PatternReader:
    def __init__(self, table: ClauseTable, verbs: Collection[str]) -> None:
        self.rules = table.rules
        self.verbs = verbs
        self.labels = LabelReader(table.rules, table.inventory.slots.values())
        self.participles = {form: lemma for lemma, form in table.lexemes.participles.rows()}
        self.with_measures = set(table.lexemes.pools.filter(member=number_of(Choice.of(MEASURE)))["verb"])
        self.by_word: defaultdict[str, list[str]] = defaultdict(list)
        for verb in sorted(verbs):
            for word in verb.split():
                self.by_word[word].append(verb)

    def read(self, named: str, typed: str, where: str) -> Pattern:
        named = verb_names([named], self.rules)[0]
        if not typed and not named:
            return Pattern("", "", (), f"{where}there is neither a verb nor a pattern.")
        words = split_pattern(typed, self.rules)
        try:
            readings = self._readings(named.split(), words, where)
        except TableError as fault:
            return Pattern(named, typed or named, (), str(fault), where)
        return Pattern(readings[0].verb, typed or readings[0].verb, tuple(readings), "", where)

    def _readings(self, named: list[str], words: list[str], where: str) -> list[Reading]:
        named = _without(named, self.rules.labels.before_verb) or named
        # "Be based on sth" has the verb of its column, though not in that form.
        if not named or _without(named, self._as_active(words) or []):
            words = _with_verb(words, named, self.rules.labels.free_order)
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
                try:
                    readings += self._readings_of(verb, rest[:at], rest[at + 1 :], where)
                except TableError as fault:
                    faults.append(fault)
        if not readings:
            raise faults[-1]
        if active:
            readings = [_in_the_passive(reading) for reading in readings]
        return [reading for reading in readings if not _is_known_expression(reading, readings)]

    def _as_active(self, words: list[str]) -> list[str] | None:
        """Return "base on sth" for "be based on sth", and None for what is no passive."""
        form = self.rules.labels.passive
        text = f" {' '.join(words)} "
        for word in words:
            lemma = self.participles.get(word) if "{participle}" in form else word
            passive = f" {form.replace('{participle}', word).replace('{verb}', word)} "
            if form and lemma and passive in text:
                return text.replace(passive, f" {lemma} ", 1).split()
        return None

    def _headwords(self, words: list[str], where: str) -> list[str]:
        """Return the words that may be the verb: one that is no label, or the "do" of "do your best"."""
        unmarked = [word for word in words if word not in self.rules.labels.before_verb] or words
        others = words if len(words) == 1 else self.labels.other_words(" ".join(words), where)
        others = [word for word in others if word in unmarked and word != VERB.lower()]
        verbs = [word for word in unmarked if word in self.verbs]
        if verbs and verbs[0] == unmarked[0] and verbs[0] not in others and not self.rules.labels.free_order:
            return [verbs[0], *filter(self._is_verb, others[:1])]
        if others:
            return [self._likeliest_verb(others, has_labels=len(others) < len(words))]
        if verbs:
            return verbs[:1]
        raise TableError(f"{where}'{' '.join(words)}' has no verb. Write it in the pattern, or in a column 'verb'.")

    def _likeliest_verb(self, words: list[str], has_labels: bool) -> str:
        """The verb stands where the rules put it in an expression, "take place" or "aru saama", or at the other end."""
        ends = [words[0], words[-1]]
        if self.rules.verbs.expression_name.endswith("{verb}"):
            ends.reverse()
        # With labels beside it, a verb that the corpus lacks comes first: "aasima kelle kallal".
        return next(filter(self._is_verb, ends), words[0] if has_labels else ends[0])

    def _is_verb(self, word: str) -> bool:
        return self._lemma(word) in self.verbs

    def _lemma(self, word: str) -> str:
        """Return "take" for the "takes" of "it takes sth to do"."""
        endings = self.rules.labels.verb_endings
        lemmas = [word.removesuffix(ending) + own for ending, own in endings.items() if word.endswith(ending)]
        return next((lemma for lemma in [word, *lemmas] if lemma in self.verbs), word)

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
            return [Reading(verb, *self.labels.read(" ".join(after), where, " ".join(before), way)) for way in ways]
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


def _with_verb(words: list[str], named: list[str], is_free: bool) -> list[str]:
    """Put in what a pattern lacks of the verb in its column: at the start, or for the "~" of "it ~ that ..."."""
    lacking = _without(named, words)
    at = words.index(HEADWORD) if HEADWORD in words and not is_free else 0
    return [*words[:at], *lacking, *words[at:]]


def _in_the_passive(reading: Reading) -> Reading:
    """Clauses are kept as actives, so the subject of "be given sth" is an object."""
    return replace(reading, construction=Construction((ANY_OBJECT, *reading.construction.choices)), passive=True)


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
