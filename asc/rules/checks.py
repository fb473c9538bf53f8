"""Finding what a rules file says to no effect, though it fits the format.

Only files of the user's own are checked when they are read. A test holds the bundled ones to the same checks.
"""

from collections import Counter
from collections.abc import Collection

from asc.rules.findings import Finding, Findings, Key, did_you_mean
from asc.rules.names import CLASSES, COLUMNS, CUES, FIRST_ROUND, MEASURED, slips
from asc.rules.schema import Rules
from asc.rules.slot_checks import check_slots
from asc.rules.tag_checks import check_tags

PENALTY_TABLES = ("each_word", "first_word", "verb", "filler")
CLASS_LISTS = (
    ("judging", "directions"),
    ("expressions", "free_classes"),
    ("expressions", "spatial_classes"),
    ("government", "free_classes"),
    ("government", "place_classes"),
)


def check_values(rules: Rules, inherited: Rules | None) -> Findings:
    """Yield the findings on single values. `inherited` are the bundled rules that these extend."""
    yield from check_tags(rules)
    yield from check_slots(rules, inherited)
    yield from _unweighed_features(rules)
    yield from _unused_weights(rules)
    yield from _unknown_classes(rules)
    yield from _lengths(rules)
    yield from _vertical(rules)
    if inherited:
        yield from _near_namesakes(rules, inherited)


def check_whole(rules: Rules) -> Findings:
    """Yield the findings on how the parts fit together. A change in one place can break what another inherits."""
    if not rules.verbs.match:
        yield Finding(("verbs", "match"), "with no condition, no word is a verb.", fatal=True)
    if "nsubj" not in rules.slots and rules.heads_are_verbs:
        yield Finding(("slots", "nsubj"), "the refined method needs this slot, so only the bigram method can run.")
    yield from _weighed_features(rules)
    yield from _weight_sets(rules)


def _weight_sets(rules: Rules) -> Findings:
    """A slot that names weights must find just one set of them."""
    relations = Counter(weights.relation for weights in rules.weights)
    for at, weights in enumerate(rules.weights):
        if relations[weights.relation] > 1:
            text = f"there are two [[weights]] for '{weights.relation}'. Keep one."
            yield Finding(("weights", at, "relation"), text, fatal=True)
    for relation, slot in rules.slots.items():
        if slot.weights and slot.weights not in relations:
            hint = did_you_mean(slot.weights, relations) or " A file's [[weights]] replace all the inherited ones."
            text = f"no [[weights]] for '{slot.weights}'.{hint}"
            yield Finding(("slots", relation, "weights"), text, fatal=True)


def _weighed_features(rules: Rules) -> Findings:
    """A weight must name just one feature: one that the method measures, a class or a cue."""
    known = set(MEASURED)
    for table in ("classes", "cues"):
        for name in getattr(rules.arguments, table):
            if name in known:
                text = "another feature has this name. Choose a new one."
                yield Finding(("arguments", table, name), text, fatal=True)
            known.add(name)
    for at, weights in enumerate(rules.weights):
        for name in sorted(weights.features.keys() - known):
            hint = did_you_mean(name, known)
            yield Finding(("weights", at, "features"), f"no feature '{name}'.{hint}", fatal=True)


def _unknown_classes(rules: Rules) -> Findings:
    known = {*CLASSES, *rules.arguments.classes}
    for table, key in CLASS_LISTS:
        for name in getattr(getattr(rules, table), key):
            if name not in known:
                yield Finding((table, key), f"there is no class '{name}'.{did_you_mean(name, known)}", fatal=True)


def _unweighed_features(rules: Rules) -> Findings:
    """A class or a cue of the user's own acts only through its weight."""
    weighed = {name for weights in rules.weights for name in weights.features}
    advice = " Give it one in [[weights]], or fit one with `asc learn`."
    for name in rules.arguments.classes:
        if name not in CLASSES and name not in weighed:
            hint = did_you_mean(name, CLASSES) or advice
            text = f"the method does not know the class '{name}', and it has no weight.{hint}"
            is_slip = bool(slips(name, CLASSES))
            yield Finding(("arguments", "classes", name), text, fatal=is_slip)
    for name in rules.arguments.cues:
        if name not in CUES and name not in weighed:
            hint = did_you_mean(name, weighed) or advice
            text = f"the cue '{name}' has no weight, and so no effect.{hint}"
            yield Finding(("arguments", "cues", name), text)


def _unused_weights(rules: Rules) -> Findings:
    """Weights, and the marks that add to their score, act only on the slots that name weights."""
    judged = {relation: slot.weights for relation, slot in rules.slots.items() if slot.weights}
    for deprel in rules.arguments.marks:
        relation = deprel.partition(":")[0]
        if relation not in judged:
            text = f"no weights judge '{relation}', so its marks have no effect."
            yield Finding(("arguments", "marks", deprel), text)
    for at, weights in enumerate(rules.weights):
        if weights.relation not in (*judged.values(), FIRST_ROUND):
            hint = did_you_mean(weights.relation, set(judged.values()))
            text = f"""no slot has weights = "{weights.relation}", so these have no effect.{hint}"""
            yield Finding(("weights", at, "relation"), text)


def _lengths(rules: Rules) -> Findings:
    for name in ("words", "ideal_words"):
        least, most = getattr(rules.examples, name)
        if least > most:
            text = f"the least comes first. Did you mean: [{most}, {least}]?"
            yield Finding(("examples", name), text, fatal=True)


def _vertical(rules: Rules) -> Findings:
    """A vertical file may have columns of any name, so only one that is nearly CoNLL-U's is doubted."""
    vertical = rules.vertical
    if vertical.file_names:
        yield Finding(("vertical", "file_names"), "file names pick only bundled rules, so this has no effect.")
    aliases: set[str] = set()
    for column, other_names in vertical.names.items():
        aliases.update(other_names)
        yield from _near_column(("vertical", "names", column), column)
    for column in vertical.columns:
        if column.lower() not in aliases:
            yield from _near_column(("vertical", "columns"), column.lower())


def _near_column(key: Key, name: str) -> Findings:
    if name not in COLUMNS and slips(name, COLUMNS):
        hint = did_you_mean(name, COLUMNS)
        yield Finding(key, f"'{name}' is no column of CoNLL-U.{hint}")


def _near_namesakes(rules: Rules, inherited: Rules) -> Findings:
    """`verbs.parts.partcle` adds a part, and leaves `particle` as it was."""
    yield from _added_beside(("verbs", "parts"), rules.verbs.parts, inherited.verbs.parts)
    for table in PENALTY_TABLES:
        penalties = getattr(rules.examples, table)
        inherited_penalties = getattr(inherited.examples, table)
        yield from _added_beside(("examples", table), penalties, inherited_penalties)


def _added_beside(key: Key, names: Collection[str], inherited_names: Collection[str]) -> Findings:
    kept = set(names).intersection(inherited_names)
    added = set(names).difference(inherited_names)
    for name in sorted(added):
        meant = slips(name, kept)
        if meant:
            hint = did_you_mean(name, meant)
            yield Finding((*key, name), f"this is added beside the inherited tables.{hint}")
