"""Checking a dictionary against a corpus: which of its patterns the corpus has, and which it lacks."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from asc.constructions.extraction import check_threshold
from asc.constructions.listing import list_constructions
from asc.constructions.matching import covers_choice, describes
from asc.constructions.notation import SUBJECT, Choice, Construction
from asc.constructions.selection import other_uses, pos_of_rows, rows_of_pos, uses_by_pos
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.corpus import Corpus
from asc.entries.attesting import Attester, Shown, forms_of_pools, options
from asc.entries.examples import Best
from asc.entries.patterns import Pattern, Reading, read_dictionary, read_patterns
from asc.entries.sampling import candidates, examples_of, sample_size
from asc.entries.statuses import ATTESTED, NOT_FOUND, UNCHECKED, UNREADABLE, Statuses, is_bare_expression
from asc.entries.typed_labels import MEASURE, LabelReader
from asc.entries.verb_slots import VerbSlots
from asc.errors import TableError, setting, suggestion
from asc.parts_of_speech import pos_name, read_pos, with_article
from asc.progress import counted, first_few, log
from asc.rules import Rules
from asc.tables import TableSource, table_name

EXAMPLES = 2


class Row(NamedTuple):
    """`count` is the clauses that have the slots as arguments: `exact`, `longer` and `passive` together."""

    verb: str
    pattern: str
    slots: str = ""
    status: str = UNREADABLE
    count: int = 0  # type: ignore[assignment]
    clauses: int = 0
    share: float = 0.0
    examples: str = ""
    exact: int = 0
    longer: int = 0
    passive: int = 0
    adjunct: int = 0
    note: str = ""


class _Evidence(NamedTuple):
    shown: Counter[int]
    examples: str

    @property
    def as_arguments(self) -> int:
        return self.shown.total() - self.shown[Shown.ADJUNCT]


def attest(
    corpus: Corpus, source: TableSource, threshold: float, min_clauses: int, pos: str | None = None
) -> pl.DataFrame:
    """Return each pattern with its counts and examples, and then the main constructions that none covers.

    Each row is checked as the part of speech in its column `pos`. With `pos`, the rows of the others are left out.
    """
    check_threshold(threshold)
    corpus = corpus.with_pos(pos)
    dictionary = read_dictionary(source)
    if pos or not corpus.rules.heads_are_verbs:
        dictionary = rows_of_pos(dictionary, corpus.pos)
        if dictionary.is_empty():
            raise TableError(f"{table_name(source)} has only other parts of speech. Name one with {setting('pos')}.")
    _warn_of_unknown_pos(dictionary, corpus.pos)
    dictionary = dictionary.with_columns(pos_of_rows(dictionary, corpus.pos))
    parts = [
        _attest_one_pos(corpus.with_pos(rows["pos"][0]), rows, threshold, min_clauses)
        for rows in dictionary.partition_by("pos")
    ]
    result = pl.concat(parts)
    if unread := result.filter(status=UNREADABLE)["note"].to_list():
        log.warning(
            "Could not read %s of %s:\n  %s", counted(len(unread), "row"), table_name(source), "\n  ".join(unread[:10])
        )
    return result


def _warn_of_unknown_pos(dictionary: pl.DataFrame, default: str) -> None:
    cells = dictionary["pos"].unique(maintain_order=True).to_list() if "pos" in dictionary.columns else []
    if unknown := [f"'{cell}'" for cell in cells if cell and not read_pos(cell)]:
        log.warning(
            "The column 'pos' has %s, and asc knows only verb, adj and noun. Those rows are checked as %ss.",
            first_few(unknown, 10),
            pos_name(default),
        )


def _attest_one_pos(corpus: Corpus, dictionary: pl.DataFrame, threshold: float, min_clauses: int) -> pl.DataFrame:
    table = ClauseTable(corpus.for_revisiting())
    clauses: dict[str, int] = dict(table.frames.verbs().rows())
    patterns = read_patterns(dictionary, table, clauses)
    if absent := sorted({pattern.verb for pattern in patterns if pattern.readings} - clauses.keys()):
        log.warning(
            "The corpus has no clause of %s: %s", counted(len(absent), pos_name(corpus.pos)), first_few(absent, 20)
        )
    readings = [reading for pattern in patterns for reading in pattern.readings]
    found = _main_constructions(table, {reading.verb for reading in readings}, threshold, min_clauses)
    evidence = _look_for(table, [*readings, *found])

    statuses = Statuses(table.rules.choosing, threshold, clauses)
    slots = VerbSlots(table)
    rows = []
    understood = []
    for pattern in patterns:
        if pattern.readings:
            understood.append(_best_reading(pattern, evidence, statuses))
            rows.append(_row(pattern, understood[-1], evidence[understood[-1]], statuses, slots))
        else:
            rows.append(Row(pattern.verb, pattern.text, note=pattern.problem))
    for reading in _lacking(found, understood, evidence, table):
        row = _row(Pattern(reading.verb, str(reading.construction), ()), reading, evidence[reading], statuses, slots)
        # It is counted as `asc extract` counts it, without the clauses of longer constructions.
        count = found[reading]
        rows.append(row._replace(status="not in the dictionary", count=count, share=round(count / row.clauses, 4)))
    result = pl.DataFrame(_with_other_uses(rows, table.corpus), Row._fields, orient="row")
    return result.with_columns(pos=pl.lit(corpus.pos))


def _with_other_uses(rows: list[Row], corpus: Corpus) -> list[Row]:
    """Where "access to sth" is not found with the verb, say that the word is mostly a noun."""
    not_found = {row.verb for row in rows if row.status == NOT_FOUND}
    notes = {}
    for word, uses in uses_by_pos(corpus, sorted(not_found)).items() if not_found else ():
        if next(iter(uses), corpus.pos) != corpus.pos:
            notes[word] = f"The corpus has '{word}' as {other_uses(uses, corpus.pos)}."
    if notes:
        log.warning(
            "Not found as %s, and more often another part of speech: %s. A column 'pos' can give each row its own.",
            with_article(corpus.pos),
            first_few(list(notes), 20),
        )
    return [
        row._replace(note=f"{row.note} {notes.get(row.verb, '')}".strip()) if row.status == NOT_FOUND else row
        for row in rows
    ]


def _best_reading(pattern: Pattern, evidence: dict[Reading, _Evidence], statuses: Statuses) -> Reading:
    """A few clauses of "put on" with an object tell more than many of "put sth on sth", which is a longer pattern."""

    def support(reading: Reading) -> tuple[bool, bool, bool, int, int]:
        own = evidence[reading]
        is_attested = statuses.of(reading, own.shown) == ATTESTED
        has_no_measure = MEASURE not in reading.construction.slots
        return is_attested, has_no_measure, not reading.passive, own.as_arguments, own.shown.total()

    return max(pattern.readings, key=support)


def _main_constructions(table: ClauseTable, verbs: set[str], threshold: float, min_clauses: int) -> dict[Reading, int]:
    listing = list_constructions(table, table.frames.only(pl.Series(list(verbs), dtype=pl.Categorical)), threshold)
    rows = listing.rows.filter(pl.col("clauses") >= min_clauses, tier="main").select("verb", "clique", "count")
    return {Reading(verb, listing.shown[clique]).as_written(table.rules): count for verb, clique, count in rows.rows()}


def _lacking(
    found: dict[Reading, int], listed: list[Reading], evidence: dict[Reading, _Evidence], table: ClauseTable
) -> list[Reading]:
    """Return the constructions of the dictionary's verbs that none of its patterns describes."""
    forms = forms_of_pools(table)
    matching = table.rules.matching

    def spelt_out(choice: Choice) -> Choice:
        return replace(choice, variants=forms.get(choice.name, ())) if choice.name else choice

    of_verbs: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in listed:
        # A list of expressions says nothing of their verbs' other uses, or of their own slots.
        if not is_bare_expression(reading):
            of_verbs[reading.verb].append(reading)

    def typed_forms(typed: Reading, clauses: int) -> list[Construction]:
        # "Make sb sth" describes `obj xcomp` only if most of those clauses have a noun, and not "make him happy".
        plain = typed.as_object or typed
        with_nouns = evidence[typed].as_arguments - evidence[plain].as_arguments
        construction = typed.construction if 2 * with_nouns >= clauses else plain.construction
        return [Construction.of(map(spelt_out, one.without(SUBJECT).choices)) for one in options(construction)]

    def is_listed(reading: Reading) -> bool:
        # A dictionary may leave out the subject, whatever its case.
        choices = reading.construction.choices
        bare = Construction.of(choice for choice in choices if not covers_choice(SUBJECT, choice, matching))
        either = (bare, reading.construction)
        same_use = [one for one in of_verbs[reading.verb] if one.has_subject in (None, reading.has_subject)]
        typed = [form for one in same_use for form in typed_forms(one, found[reading])]
        return any(describes(form, own, matching) for form in typed for own in either)

    def goes_without_saying(reading: Reading) -> bool:
        # A dictionary with "access to sth" has no need to list plain "access". One with "be asleep" is making a claim.
        has_complement = bool(reading.construction.without(SUBJECT).choices)
        tells_uses_apart = any(one.has_subject is not None for one in of_verbs[reading.verb])
        return not (table.rules.heads_are_verbs or has_complement or tells_uses_apart)

    own = [reading for reading in found if reading.verb in of_verbs]
    return [reading for reading in own if not goes_without_saying(reading) and not is_listed(reading)]


def _look_for(table: ClauseTable, readings: list[Reading]) -> dict[Reading, _Evidence]:
    if not readings:
        return {}
    attester = Attester.of(readings, table)

    def survey(shard: ShardClauses) -> pl.DataFrame:
        found = attester.find(shard)
        return candidates(shard, found.with_columns(missing=pl.col("shown") + pl.col("further")), table.rules.examples)

    shown: defaultdict[int, Counter[int]] = defaultdict(Counter)
    sample = Best(sample_size(table))
    for found in table.map(survey, "Looking for the patterns", attester.needs["verb"].unique()):
        sample.add(found)
        for item, way, count in found.group_by("item", "shown").len().rows():
            shown[item][way] += count
    examples = examples_of(table, sample.result(), attester.fillers_shown).filter(pl.col("rank") <= EXAMPLES)
    quoted = dict(examples.group_by("item").agg(pl.format("{} [{}]", "text", "sent_id").str.join(" | ")).rows())
    return {reading: _Evidence(shown[item], quoted.get(item, "")) for item, reading in enumerate(readings)}


def _row(pattern: Pattern, reading: Reading, evidence: _Evidence, statuses: Statuses, slots: VerbSlots) -> Row:
    table = slots.table
    shown = evidence.shown
    clauses = statuses.clauses.get(reading.verb, 0)
    status = statuses.of(reading, shown)
    note = _doubt(reading, clauses, bool(shown), table)
    if not shown and (slip := _slip(pattern, reading, table)):
        status = UNREADABLE
        note = slip
    elif clauses and not shown and _is_never_counted(reading, table.rules):
        status = UNCHECKED
        note = "asc does not count finite adverbial clauses, which is how most of these are parsed. Try a search."
    choices = [slots.as_shown(choice, reading.verb) for choice in reading.construction.choices]
    return Row(
        verb=reading.verb,
        pattern=pattern.text,
        slots=" ".join(map(str, [*choices, *reading.fixed])),
        status=status,
        count=evidence.as_arguments,
        clauses=clauses,
        share=round(evidence.as_arguments / max(clauses, 1), 4),
        examples=evidence.examples,
        exact=shown[Shown.EXACT],
        longer=shown[Shown.WITH_OBLIQUE] + shown[Shown.WITH_OBJECT],
        passive=shown[Shown.PASSIVE],
        adjunct=shown[Shown.ADJUNCT],
        note=f"{note} {_passed_over(pattern, reading)}".strip(),
    )


def _is_never_counted(reading: Reading, rules: Rules) -> bool:
    """The clause of "look as if ..." is an `advcl`, which is a slot only in the forms that the rules name."""
    rule = rules.slots.get("advcl")
    if rule and (not rule.only_forms or "Fin" in rule.only_forms):
        return False
    return any(slot.relation == "advcl" and slot.verb_form == "fin" for slot in reading.construction.slots)


def _passed_over(pattern: Pattern, reading: Reading) -> str:
    words = [f"'{text}'" for text in (*pattern.remarks, *reading.passed_over)]
    return f"Passed over in brackets, as no label: {', '.join(words)}." if words else ""


def _slip(pattern: Pattern, reading: Reading, table: ClauseTable) -> str:
    """A misspelt label, as in "viima kelelle", passes for a fixed word that the corpus lacks.

    So does what follows the "be" of "be fond of sth", which is neither a passive nor a use of a verb.
    """
    kind = pos_name(table.rules.pos)
    is_auxiliary = table.rules.heads_are_verbs and reading.verb in table.rules.labels.passive.split()
    for fixed in reading.fixed:
        problem = f"{pattern.where}'{fixed.word}' in '{pattern.text}' is no label, and no word that the {kind} takes."
        if is_auxiliary:
            return f"{problem} Nor does the corpus have it as a passive."
        if hint := suggestion(fixed.word, LabelReader(table.rules).words() - {fixed.word}):
            return f"{problem}{hint}"
    return ""


def _doubt(reading: Reading, clauses: int, is_found: bool, table: ClauseTable) -> str:
    """Name any guess that the corpus does not bear out, since the fault may lie in the guess."""
    if not clauses:
        return f"'{reading.verb}' was read as the {pos_name(table.rules.pos)}, and the corpus has no clause of it."
    if reading.fixed and not is_found:
        return f"'{reading.fixed[0].word}' is no label, and was read as a fixed word."
    known = {"", *(slot.adposition for slot in table.inventory.slots.values())}
    if unknown := [slot.adposition for slot in reading.construction.slots if slot.adposition not in known]:
        return f"'{unknown[0].replace('_', ' ')}' was read as an adposition or a marker, and the corpus has none such."
    return ""
