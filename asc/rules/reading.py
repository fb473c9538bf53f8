"""Finding a rules file by name or path, and reading it with the files that it names.

`extends` names another rules file, and `weights` may name a file of fitted weights. Either takes a bundled name, or a
path from the folder of the file that has the key. Nothing is merged or checked against the format here.
"""

import re
import tomllib
from collections.abc import Collection
from fnmatch import fnmatch
from functools import cache
from importlib.resources import files
from pathlib import Path

from asc.errors import RulesError
from asc.files import StrPath, read_text
from asc.parts_of_speech import PARTS_OF_SPEECH
from asc.rules.schema import VERSION, Rules
from asc.rules.sections import unknown_key
from asc.rules.written import Written

DEFAULT = "universal"
BUNDLED = Path(str(files("asc_rules")))
METHOD = BUNDLED / "method.toml"
FAMILIES = BUNDLED / "families"
TABLE_KEYS = tuple(key for key in Rules.model_fields if key not in ("name", "files", "pos", "true_verbs"))
# [adjectives] and [nouns] change the other keys for their part of speech, but not how a corpus is read.
OVERLAYS = tuple(part.section for part in PARTS_OF_SPEECH.values() if part.section)
OVERLAY_KEYS = tuple(key for key in TABLE_KEYS if key not in ("description", "language", "tags", "vertical"))
RULES_KEYS = ("version", "extends", *TABLE_KEYS, *OVERLAYS)
# What `asc learn` writes has `extends`, and serves as a file of weights too.
WEIGHTS_KEYS = ("version", "extends", "weights")
MAX_DEPTH = 40
# The TOML reader's memory grows with the square of the number of dots in a key.
ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}""")


def bundled_rules() -> dict[str, Path]:
    """Return the path of each bundled rules file by its name."""
    return {name: path for name, path in _files_by_name(BUNDLED).items() if path != METHOD}


def _bundled_or_family() -> dict[str, Path]:
    """What related languages share can be named as they can, but is not offered as a language."""
    return bundled_rules() | _files_by_name(FAMILIES)


def bundled_weights() -> dict[str, Path]:
    """Return the path of each bundled file of weights by its name."""
    return _files_by_name(BUNDLED / "weights")


@cache
def _files_by_name(folder: Path) -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in folder.glob("*.toml")))


def is_bundled(path: Path) -> bool:
    """Whether a file came with asc, and so is not the user's own."""
    return path == METHOD or path in _bundled_or_family().values() or path in bundled_weights().values()


def rules_path(name: StrPath) -> Path:
    """Return the bundled rules of that name, or else the file at that path."""
    return _found(name, Path(), "rules", _bundled_or_family())


def _found(name: StrPath, folder: Path, kind: str, bundled: dict[str, Path]) -> Path:
    path = bundled.get(str(name), folder / Path(name).expanduser())
    if not path.is_file():
        names = ", ".join(known for known, file in bundled.items() if file.parent != FAMILIES)
        raise RulesError(f"There are no {kind} '{name}'. Give the path of a {kind} file, or one of: {names}.")
    return path


def rules_for_layout(name: str) -> str:
    """Return the bundled rules for a known corpus with a layout of its own, if a file's name shows one.

    >>> rules_for_layout("tasak.vert.gz")
    'et-estnltk'
    """
    for rules in bundled_rules():
        if any(fnmatch(name, pattern) for pattern in _file_patterns(rules)):
            return rules
    return ""


@cache
def _file_patterns(rules: str) -> list[str]:
    """Only a file's own patterns pick it, and not those that it inherits."""
    path = bundled_rules()[rules]
    # Every run asks, and parsing all the languages' files would delay it.
    if b"file_names" not in path.read_bytes():
        return []
    patterns = _read(path, RULES_KEYS).at(("vertical", "file_names"))
    return [pattern.value for pattern in patterns.members()] if patterns else []


def read_method() -> Written:
    """Return what all rules start from, whether or not they extend any."""
    return _read(METHOD, RULES_KEYS)


def read_lineage(path: Path) -> list[Written]:
    """Return a rules file and those that it extends, the nearest first. Each has its weights in full."""
    lineage = []
    while True:
        file = _read(path, RULES_KEYS)
        lineage.append(file)
        for table in (file, *_overlays(file)):
            weights = table.value.get("weights")
            if weights and isinstance(weights.value, str):
                table.value["weights"] = _read_weights(weights)
        extends = file.value.pop("extends", None)
        if extends is None:
            return lineage
        path = _named_file(extends, "rules", _bundled_or_family())
        if any(path.samefile(earlier.path) for earlier in lineage):
            raise extends.mistake("the files extend each other in a circle.")


def _overlays(file: Written) -> list[Written]:
    overlays = [file.value[name] for name in OVERLAYS if name in file.value]
    for overlay in overlays:
        if not overlay.is_table:
            raise overlay.mistake("must be a table.")
        for key in overlay.value:
            if key not in OVERLAY_KEYS:
                raise overlay.mistake(unknown_key(key, OVERLAY_KEYS))
    return overlays


def _read_weights(name: Written) -> Written:
    path = _named_file(name, "weights", bundled_weights())
    weights = _read(path, WEIGHTS_KEYS).at(("weights",))
    if weights is None or not isinstance(weights.value, list):
        raise name.mistake(f"{path} has no [[weights]]. Name a file that has, such as one from `asc learn`.")
    return weights


def _named_file(name: Written, kind: str, bundled: dict[str, Path]) -> Path:
    try:
        return _found(str(name.plain()), name.path.parent, kind, bundled)
    except RulesError as cause:
        raise name.mistake(str(cause)) from None


def _read(path: Path, known_keys: Collection[str]) -> Written:
    file = Written.of(_parsed(path), path)
    version = file.value.pop("version", None)
    if version and str(version.value) != str(VERSION):
        raise version.mistake(f"this asc reads version {VERSION}, not {version.plain()!r}. Upgrade asc.")
    for key in file.value:
        if key not in known_keys:
            raise file.mistake(unknown_key(key, known_keys))
    return file


def _parsed(path: Path) -> dict[str, object]:
    text = read_text(path, RulesError)
    too_deep = RulesError(f"{path} nests tables and lists more than {MAX_DEPTH} deep, which no rule needs.")
    if ENDLESS_KEY.search(text):
        raise too_deep
    try:
        data = tomllib.loads(text)
    except ValueError as cause:
        raise RulesError(f"{path} is not valid TOML: {cause}.") from None
    except RecursionError:
        raise too_deep from None
    if _deeper_than(data, MAX_DEPTH):
        raise too_deep
    return data


def _deeper_than(value: object, depth: int) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return False
    return depth == 0 or any(_deeper_than(one, depth - 1) for one in value)
