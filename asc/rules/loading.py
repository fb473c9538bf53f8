"""From the name of a rules file to `Rules`: read its lineage, merge it, spell out the names, and check the result."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, takewhile
from pathlib import Path

from pydantic import ValidationError

from asc.errors import RulesError
from asc.files import StrPath
from asc.parts_of_speech import DEFAULT_POS, PARTS_OF_SPEECH
from asc.progress import log
from asc.rules.findings import Finding, Findings, Key, did_you_mean, message
from asc.rules.inheriting import flattened, idle_removals
from asc.rules.named_conditions import NamedConditions
from asc.rules.names import slips
from asc.rules.reading import is_bundled, read_lineage, rules_path
from asc.rules.schema import Rules
from asc.rules.written import Written

MAX_WARNINGS = 100
# Pydantic's own messages for these speak of Python's types.
EXPECTED = {
    "tuple_type": "must be a value or a list",
    "string_type": "must be text in quotes",
    "bool_type": "must be true or false",
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "missing": 'is missing. Set it, or start the file with extends = "universal"',
}


def load_rules(name: StrPath) -> Rules:
    """Read rules by bundled name or by path.

    A mistake raises an error that names its file and key. What is only doubtful is named in a warning.
    """
    path = rules_path(name)
    if is_bundled(path):
        return _bundled(str(name), path)
    lineage = read_lineage(path)
    # A mistake in [nouns] is named at once, and not only when nouns are next asked for.
    every = [Resolved(str(name), lineage, pos) for pos in (DEFAULT_POS, *_overlaid_by_user(lineage))]
    for own in every:
        _report(_findings(own, every), own.written)
    return every[0].rules


@cache
def _bundled(name: str, path: Path) -> Rules:
    """Bundled rules are read once. A user's own are read each time, since they may have been edited."""
    return Resolved(name, read_lineage(path)).rules


def rules_for(rules: Rules, pos: str) -> Rules:
    """Return the same rules for another part of speech."""
    if pos == rules.pos:
        return rules
    lineage = read_lineage(rules.files[0])
    section = PARTS_OF_SPEECH[pos].section
    if section and not any(section in file.value for file in lineage):
        raise RulesError(f'{rules.files[0]} has no [{section}]. Add them, or start it with extends = "universal".')
    true_verbs = (rules.true_verbs or rules.verbs.match) if section else ()
    return Resolved(rules.name, lineage, pos).rules.model_copy(update={"true_verbs": true_verbs})


def _overlaid_by_user(lineage: Sequence[Written]) -> list[str]:
    own_keys = {key for file in lineage if not is_bundled(file.path) for key in file.value}
    return [pos for pos, part in PARTS_OF_SPEECH.items() if part.section in own_keys]


class Resolved:
    """The `rules` that a lineage of files comes to, and the same as it was `written`, which messages need."""

    def __init__(self, name: str, lineage: Sequence[Written], pos: str = DEFAULT_POS) -> None:
        self.lineage = lineage
        self.pos = pos
        self.overlay = PARTS_OF_SPEECH[pos].section
        self.names = NamedConditions(flattened(lineage, self.overlay))
        self.written = self.names.spelt_out
        self.rules = self._validated(name)

    def _validated(self, name: str) -> Rules:
        files = [file.path for file in self.lineage]
        weights = self.written.at(("weights",))
        if weights:
            files += [one.path for one in weights.members()]
        origin = {"name": name, "files": tuple(dict.fromkeys(files)), "pos": self.pos}
        try:
            return Rules.model_validate(self.written.plain() | origin)
        except ValidationError as invalid:
            error = invalid.errors()[0]
        cause = EXPECTED.get(error["type"], error["msg"].removeprefix("Value error, "))
        if not cause.endswith((".", "?")):
            cause += "."
        finding = Finding(error["loc"], cause + self._inherited_namesake(error["loc"]))
        raise RulesError(_message(finding, self.written))

    def _inherited_namesake(self, key: Key) -> str:
        """`verbs.parts.partcle.name` makes a new table, which then lacks its `match`. Name the one that was meant."""
        if len(self.lineage) == 1:
            return ""
        inherited = flattened(self.lineage[1:], self.overlay)
        known_parts = len(list(inherited.along(key)))
        if known_parts == len(key):
            return ""
        new_name = str(key[known_parts])
        return did_you_mean(new_name, slips(new_name, inherited.table_at(key[:known_parts])))


def _findings(own: Resolved, every: Sequence[Resolved]) -> Findings:
    from asc.rules.checks import check_values, check_whole  # Bundled rules load without these.

    yield from idle_removals(own.lineage, own.overlay)
    yield from check_whole(own.rules)
    bundled_files = [file for file in own.lineage if is_bundled(file.path)]
    bundled = Resolved("", bundled_files, own.pos) if bundled_files else None
    inherited = bundled.rules if bundled else None
    unused = own.names.unused([other.names for other in every])
    for finding in chain(check_values(own.rules, inherited), unused):
        # Removing a slot leaves its inherited label unused, which is no mistake of the user's.
        if _set_by_user(finding.key, own, bundled):
            yield finding


def _set_by_user(key: Key, own: Resolved, bundled: Resolved | None) -> bool:
    """Whether a file of the user's has a value under this key that the bundled rules do not have there."""
    value = own.written.at(key)
    if value is None or is_bundled(value.path):
        return False
    in_overlay = (file.at((own.overlay, *_named_parts(key))) for file in own.lineage if not is_bundled(file.path))
    if own.overlay and not any(in_overlay):
        return False  # It has been checked for verbs.
    inherited = bundled.written.at(key) if bundled else None
    return inherited is None or inherited.plain() != value.plain()


def _named_parts(key: Key) -> Key:
    """Return a key as far as its first place in a list, which need not be the place that it was written in."""
    return tuple(takewhile(lambda part: isinstance(part, str), key))


def _report(findings: Findings, rules: Written) -> None:
    """Raise the first mistake. If there is none, warn of each doubt once, however often its condition is used."""
    doubts: list[str] = []
    for finding in findings:
        text = _message(finding, rules)
        if finding.fatal:
            raise RulesError(text)
        if text in doubts:
            continue
        if len(doubts) == MAX_WARNINGS:
            doubts.append(f"{rules.path} has more such keys, and was checked no further.")
            break
        doubts.append(text)
    for doubt in doubts:
        log.warning("%s", doubt)


def _message(finding: Finding, rules: Written) -> str:
    """Name the key as it was written, and blame the file of the user's that sets the most of it."""
    steps = list(rules.along(finding.key))
    key = finding.key
    if steps:
        key = (*steps[-1].key, *key[len(steps) :])
    own_files = [step.path for step in steps if not is_bundled(step.path)]
    return message(own_files[-1] if own_files else rules.path, key, finding.text)
