"""Laying a rules file over those that it extends.

Tables merge key by key, `false` removes a table, and any other value replaces the inherited one. A list is changed
without being copied through the keys `add` and `remove`:

    [verbs]
    skip.remove = ["imperative"]
    skip.add = [{ VerbForm = "Sup" }]

Only the format says where a list stands: `tags.feats.add` renames a tag that happens to be spelt "add".

For adjectives or nouns, every file's [adjectives] or [nouns] is then laid over the result in the same way.
"""

from collections.abc import Collection, Sequence
from typing import Any

from asc.rules.findings import Finding, Findings, Key, did_you_mean
from asc.rules.names import OTHER_SCHEMES, UD_RELATIONS, slips
from asc.rules.reading import OVERLAYS, read_method
from asc.rules.schema import Rules
from asc.rules.sections import unknown_key
from asc.rules.shapes import default_list, is_list, shape_under
from asc.rules.written import Written

LIST_CHANGES = ("add", "remove")
# These hold tables under names of the user's choosing, so `false` there can only mean removal.
REMOVABLE = (
    ("slots",),
    ("verbs", "parts"),
    ("verbs", "spellings"),
    ("labels", "slots"),
    ("labels", "cases"),
    ("labels", "halves"),
)


def flattened(lineage: Sequence[Written], overlay: str = "") -> Written:
    """Return one table for a file and those that it extends, given with the nearest first, and with an `overlay`."""
    rules = lineage[-1].holding({})
    for file in [read_method(), *reversed(lineage)]:
        own = {key: value for key, value in file.value.items() if key not in OVERLAYS}
        rules = _merged(rules.value, file.holding(own), Rules)
    of_verbs = rules.table_at(("slots",))
    for file in reversed(lineage):
        if changes := file.value.get(overlay):
            inherited = _with_like_slots(rules, changes, of_verbs)
            rules = rules.holding(_merged(inherited, changes, Rules).value)
    return rules


def _with_like_slots(rules: Written, changes: Written, of_verbs: dict[str, Written]) -> dict[str, Written]:
    """Return the tables that an overlay changes. A slot that is to be `like` a verb's starts as that one."""
    slots = dict(rules.table_at(("slots",)))
    for relation, slot in changes.table_at(("slots",)).items():
        like = slot.at(("like",))
        if like and isinstance(like.value, str) and like.value in of_verbs:
            slots[relation] = of_verbs[like.value]
    return {**rules.value, "slots": rules.value.get("slots", rules).holding(slots)}


def _merged(inherited: dict[str, Written], changes: Written, shape: Any) -> Written:
    """Return a table with the changes made. `shape` is the table's type in the format."""
    merged = dict(inherited)
    for name, change in changes.value.items():
        old = inherited.get(name)
        old_table = old.value if old and old.is_table else None
        inner_shape = shape_under(shape, name)
        if is_list(inner_shape) and _changes_a_list(change):
            members = _inherited_list(inherited, change, shape)
            merged[name] = _changed_list(members, change)
        elif change.is_table:
            merged[name] = _merged(old_table or {}, change, inner_shape)
        elif change.value is False and (old_table is not None or _without_overlay(changes.key) in REMOVABLE):
            merged.pop(name, None)
        else:
            merged[name] = change
    return changes.holding(merged)


def _without_overlay(key: Key) -> Key:
    return key[1:] if key and key[0] in OVERLAYS else key


def _changes_a_list(change: Written) -> bool:
    """A slip such as `remvoe` counts, so that the error can say what was meant. A capitalised key is a feature."""
    return change.is_table and any(key.islower() and slips(key, LIST_CHANGES) for key in change.value)


def _inherited_list(inherited: dict[str, Written], change: Written, shape: Any) -> list[Written]:
    """Return the members of the list that `change` is about. A list that no file has set has its default."""
    name = str(change.key[-1])
    if name in inherited:
        return inherited[name].members()
    default = default_list(shape, name)
    if default is None:
        hint = did_you_mean(name, inherited) or " Write the list in full, or add a whole condition."
        raise change.mistake(f"there is no inherited '{name}' to change.{hint}")
    return [change.holding(value) for value in default]


def _changed_list(members: list[Written], change: Written) -> Written:
    """Take out what is under `remove`, and then put what is under `add` at the end."""
    for key in change.value:
        if key not in LIST_CHANGES:
            raise change.mistake(unknown_key(key, LIST_CHANGES))
    if "remove" in change.value:
        for unwanted in change.value["remove"].members():
            members = _without(members, unwanted)
    if "add" in change.value:
        members = [*members, *change.value["add"].members()]
    return change.holding(members)


def _without(members: list[Written], unwanted: Written) -> list[Written]:
    meaning = _meaning(unwanted)
    kept = [member for member in members if _meaning(member) != meaning]
    if len(kept) < len(members):
        return kept
    names = [member.value for member in members if isinstance(member.value, str)]
    hint = f" It has: {', '.join(names)}." if names else ""
    if isinstance(unwanted.value, str):
        hint = did_you_mean(unwanted.value, names) or hint
        raise unwanted.mistake(f"the inherited list has no '{unwanted.value}' to remove.{hint}")
    raise unwanted.mistake(f"the inherited list has no such member to remove.{hint}")


def _meaning(member: Written) -> object:
    """Return what two spellings of one member share, whatever their order and their brackets."""
    if member.is_table:
        return frozenset((key, _meaning(value)) for key, value in member.value.items())
    if not isinstance(member.value, list):
        return member.value
    meanings = frozenset(_meaning(one) for one in member.value)
    return next(iter(meanings)) if len(meanings) == 1 else meanings


def idle_removals(lineage: Sequence[Written], overlay: str = "") -> Findings:
    """Yield each `false` that has nothing to remove, as `objj = false`."""
    file, *ancestors = lineage
    if not ancestors:
        return
    yield from idle_removals(ancestors, overlay)
    inherited = flattened(ancestors, overlay)
    changes = file.value.get(overlay, file.holding({})) if overlay else file
    for key in REMOVABLE:
        known = inherited.table_at(key)
        for name, change in changes.table_at(key).items():
            if change.value is False and name not in known:
                yield _idle_removal(change.key, name, known)


def _idle_removal(key: Key, name: str, known: Collection[str]) -> Finding:
    """A relation is no slip for another, however near: `iobj = false` may only repeat what the parent says."""
    text = f"there is no inherited '{name}' to remove."
    if name in UD_RELATIONS:
        return Finding(key, text)
    is_slip = name not in OTHER_SCHEMES and bool(slips(name, known))
    return Finding(key, text + did_you_mean(name, known), fatal=is_slip)
