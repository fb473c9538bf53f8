"""The fields that an editor types or picks, and what each may hold."""

from asc.errors import LexiconError, suggestion
from asc.files import clean
from asc.lexicon import reading
from asc.lexicon.editing.changes import Change
from asc.lexicon.model import ACCEPT, REJECT
from asc.lexicon.origin import editing_rules

FIELDS = {
    "entries": ("headword", "note"),
    "senses": ("definition", "note"),
    "patterns": ("decision", "label", "note"),
    "slots": ("label", "type", "role"),
    "examples": ("decision", "text", "source", "note"),
}
MAX_TEXT = 5000
MAX_NAME = 300
WITH_LINES = ("note", "definition")
LONG = (*WITH_LINES, "text")
# Emptying one of these brings back what asc proposes.
PROPOSED = ("headword", "label", "text")


def edit(change: Change, item: str, **values: str) -> None:
    """Set some of an item's FIELDS. A note that someone else has changed meanwhile keeps both texts."""
    if ":" in item:
        _add_slot(change, item)
    table, row = change.get(item)
    for field, typed in values.items():
        known = FIELDS.get(table, ())
        if field not in known:
            raise LexiconError(f"This has no field '{field}' to edit. It has: {', '.join(known)}.")
        value = tidied(field, typed)
        if field == "decision" and value not in ("", ACCEPT, REJECT):
            raise LexiconError(f"A decision is {ACCEPT}, {REJECT} or empty, not '{value}'.")
        if field == "role":
            value = _known_role(change, value)
        if field == "headword":
            check_headword(change, value or row["verb"], item)
        if field == "text" and not (value or row["original"]):
            raise LexiconError("An example needs its text. To be rid of it, delete it.")
        if field == "text" and value == row["original"]:
            value = ""
        if field == "note" and value and any(change.unseen([item], "note")):
            change.overwrite(item, "note", joined(row["note"], value))
            continue
        change.set(item, **{field: (value or None) if field in PROPOSED else value})


def tidied(field: str, typed: str) -> str:
    """Return a typed text as it is stored, or refuse one that is too long."""
    if not isinstance(typed, str):
        raise LexiconError(f"A {field} is a text, not {typed!r}. An empty one clears it.")
    text = "\n".join(map(clean, typed.splitlines())).strip() if field in WITH_LINES else clean(typed)
    most = MAX_TEXT if field in LONG else MAX_NAME
    if len(text) > most:
        raise LexiconError(f"A {field} can have {most:,} characters, and this has {len(text):,}. It was not saved.")
    return text


def joined(first: str, second: str) -> str:
    """Return two texts as one, with each line once: "informal" and "formal" both stay."""
    lines = first.splitlines()
    return "\n".join([*lines, *(line for line in second.splitlines() if line not in lines)])


def check_headword(change: Change, headword: str, entry: str) -> None:
    """Refuse a headword that another entry has."""
    others = change.database.execute("SELECT headword FROM listed_entries WHERE id != ?", [entry])
    if headword.casefold() in {other.casefold() for (other,) in others}:
        raise LexiconError(f"The lexicon has an entry '{headword}' already. Patterns can be moved there.")


def _known_role(change: Change, typed: str) -> str:
    roles = {role.lower(): role for role in editing_rules(change.database).roles.names}
    if typed and typed.lower() not in roles:
        hint = suggestion(typed, roles) or f" Use: {', '.join(roles)}."
        raise LexiconError(f"'{typed}' is no role.{hint} The list is `roles.names` in the rules, and can be extended.")
    return roles.get(typed.lower(), "")


def _add_slot(change: Change, slot: str) -> None:
    """A slot has no row until it is edited. Its id names its pattern, which may have been corrected since."""
    pattern = slot.partition(":")[0]
    change.check_alive(pattern)
    if change.table(pattern) != "patterns" or slot not in reading.slots_of(change.database, pattern):
        change.check_unchanged([pattern], "construction")
        raise LexiconError(f"The pattern has no slot '{slot.partition(':')[2][:60]}'.")
    change.add_blank("slots", slot, pattern=pattern)
