"""Letting an editor's work follow a construction that a build has only written otherwise.

Other rules make "encontrar él" into "encontrarse", and `obj` into `obj+gen`. A construction's id is made of its verb
and its slots, so it would be gone, with an undecided twin beside it. Its decision, its note and its decided examples
move to that twin, its *heir*. The history keeps what the old one had.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from asc.constructions.notation import VERB, Choice, Construction
from asc.constructions.selection import as_known, verb_names
from asc.lexicon.storage import record_decisions, stable_id
from asc.rules import Rules

WORK = "SELECT * FROM decisions WHERE decision != '' OR note != ''"
OF_VERBS = "SELECT c.id, verb, construction, found FROM constructions c JOIN verbs v ON v.id = verb_id"
# Each verb's uses: an example, and where in it the verb ends. A reflexive before the verb leaves that as it is.
USES = """SELECT DISTINCT verb, text, end FROM spans JOIN examples e ON e.id = example_id
JOIN constructions c ON c.id = construction_id JOIN verbs v ON v.id = verb_id WHERE role = ?"""


def follow_decisions(database: sqlite3.Connection, found_before: Collection[str], rules: Rules) -> set[str]:
    """Move the work on constructions that are gone to their heirs, and return the ids of those that it has left."""
    work = defaultdict(list)
    for row in database.execute(WORK):
        work[row["construction_id"]].append(row)
    rows = database.execute(OF_VERBS).fetchall()
    gone = [row for row in rows if not row["found"] and row["id"] in work]
    new = defaultdict(list)
    for row in rows:
        if row["found"] and row["id"] not in found_before and row["id"] not in work:
            new[row["verb"]].append(row)
    if not gone or not new:
        return set()

    verbs = {row["verb"] for row in rows if row["found"]}
    new_verbs = verbs - {row["verb"] for row in rows if row["id"] in found_before}
    names = _new_names(database, {row["verb"] for row in gone} - verbs, new_verbs, rules)
    forebears = defaultdict(list)
    for row in gone:
        if heir := _heir(Construction.parse(row["construction"]), new[names.get(row["verb"], row["verb"])]):
            forebears[heir].append(row["id"])

    moved = set()
    for heir, old_ids in forebears.items():
        # Two that have become one may have been judged differently, and then only the editor can say.
        verdicts = {(row["decision"], row["note"]) for old in old_ids for row in work[old] if row["item_id"] == old}
        if len(verdicts) <= 1:
            for row in (row for old in old_ids for row in work[old]):
                _move(database, row, heir)
            moved.update(old_ids)
    return moved


def _new_names(database: sqlite3.Connection, lost: set[str], new: set[str], rules: Rules) -> dict[str, str]:
    """Return for lost verbs the new one that the rules respell them as, or else that has most of the same uses."""
    if not lost or not new:
        return {}
    uses = database.execute(USES, [VERB]).fetchall()
    owners = {(text, end): verb for verb, text, end in uses if verb in new}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for verb, text, end in uses:
        if verb in lost and (text, end) in owners:
            votes[verb][owners[text, end]] += 1
    names = {verb: own.most_common(1)[0][0] for verb, own in votes.items()}
    for verb in lost:
        (respelt,) = as_known(verb_names([verb], rules), new)
        if respelt in new:
            names[verb] = respelt
    return names


def _heir(old: Construction, candidates: list[sqlite3.Row]) -> str | None:
    """Return the id of the one construction with the same slots, or else of the one that differs only in its cases."""
    parsed = {row["id"]: _shape(Construction.parse(row["construction"])) for row in candidates}
    own = _shape(old)
    same = [key for key, other in parsed.items() if other == own]
    alike = same or [key for key, other in parsed.items() if _adds_cases(other, own) or _adds_cases(own, other)]
    return alike[0] if len(alike) == 1 else None


def _shape(construction: Construction) -> Counter[Choice]:
    return Counter(choice.required for choice in construction.choices)


def _adds_cases(fuller: Counter[Choice], barer: Counter[Choice]) -> bool:
    """`obj+gen` adds a case to `obj`, but none to `obj+dat`."""
    return Counter(map(_without_case, (fuller - barer).elements())) == barer - fuller


def _without_case(choice: Choice) -> Choice:
    """A lone oblique keeps its case, which may be an adposition that is spelt like one: `obl+con`."""
    slots = [replace(slot, case="") if slot.adposition or slot.relation != "obl" else slot for slot in choice.variants]
    return replace(choice, variants=tuple(slots))


def _move(database: sqlite3.Connection, decided: sqlite3.Row, heir: str) -> None:
    old = decided["construction_id"]
    old_example = None if decided["item_id"] == old else decided["item_id"]
    example = old_example and _copied_example(database, old_example, heir)
    record_decisions(database, [(heir, example, decided["decision"], decided["note"]), (old, old_example, "", "")])


def _copied_example(database: sqlite3.Connection, old: str, heir: str) -> str:
    """Return the id that an example has under the heir. If the build has proposed it there, that one stays."""
    (text,) = database.execute("SELECT text FROM examples WHERE id = ?", [old]).fetchone()
    key = stable_id("e", heir, text)
    copied = database.execute(
        "INSERT OR IGNORE INTO examples (id, construction_id, text, sent_id, score, build_id) "
        "SELECT ?, ?, text, sent_id, score, build_id FROM examples WHERE id = ?",
        [key, heir, old],
    )
    if copied.rowcount:
        database.execute("INSERT INTO spans SELECT ?, role, start, end FROM spans WHERE example_id = ?", [key, old])
    return key
