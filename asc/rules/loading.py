"""Finding a rules file by name or path, and reading it together with the files that it extends."""

import re
import tomllib
from fnmatch import fnmatch
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from asc.errors import RulesError
from asc.files import StrPath, read_text
from asc.rules.schema import VERSION, Rules

DEFAULT = "universal"
# These hold tables under names of the user's choosing, so `false` there can only mean removal.
NAMED_TABLES = ("slots", "parts")
TREEBANK_NAME = re.compile(r"([a-z]{2,3})_[a-z0-9_]+(-ud-|\.conllu)")
# Pydantic's own messages for these speak of Python's types.
EXPECTED = {
    "tuple_type": "must be a value or a list",
    "string_type": "must be text in quotes",
    "bool_type": "must be true or false",
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "missing": 'is missing. Set it, or start the file with extends = "universal"',
}


@cache
def bundled_rules() -> dict[str, Path]:
    """Return the path of each bundled rules file by its name."""
    return dict(sorted((path.stem, path) for path in Path(str(files("asc_rules"))).glob("*.toml")))


def rules_path(name: StrPath, folder: Path = Path()) -> Path:
    """Return the bundled file of that name, or else the file at that path, seen from `folder`."""
    bundled = bundled_rules()
    path = bundled.get(str(name), folder / Path(name).expanduser())
    if not path.is_file():
        raise RulesError(
            f"There are no rules '{name}'. Give the path of a rules file, or one of: {', '.join(bundled)}."
        )
    return path


def rules_for_file(name: str) -> str:
    """Return the bundled rules that a file's name picks: a UD name's language, or the layout of a known corpus."""
    bundled = bundled_rules()
    if (match := TREEBANK_NAME.match(name)) and match[1] in bundled:
        return match[1]
    return next((rules for pattern, rules in _file_patterns() if fnmatch(name, pattern)), DEFAULT)


@cache
def _file_patterns() -> list[tuple[str, str]]:
    own = {name: _parse(path).get("vertical", {}) for name, path in bundled_rules().items()}
    return [(pattern, name) for name, vertical in own.items() for pattern in vertical.get("file_names", ())]


def load_rules(name: StrPath) -> Rules:
    """Read rules by bundled name or by path. A mistake raises an error that names its file and key."""
    data, paths = _extended(rules_path(name), ())
    try:
        return Rules.model_validate({**data, "name": str(name), "files": paths})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
        cause = EXPECTED.get(error["type"], error["msg"].removeprefix("Value error, "))
        where = f", key '{key}'" if key else ""
        raise RulesError(f"{_blame(paths, error['loc'])}{where}: {cause}{'' if cause[-1] in '.?' else '.'}") from None


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, RulesError))
    except tomllib.TOMLDecodeError as cause:
        raise RulesError(f"{path} is not valid TOML: {cause}.") from None


def _blame(paths: tuple[Path, ...], key: tuple[str | int, ...]) -> Path:
    """Return the nearest file in the chain that sets the most of this key."""

    def depth(path: Path) -> int:
        data = _parse(path)
        for reached, part in enumerate(key):
            if not isinstance(data, dict) or str(part) not in data:
                return reached
            data = data[str(part)]
        return len(key)

    return max([path for path in paths if path not in bundled_rules().values()] or paths, key=depth)


def _extended(path: Path, extending: tuple[Path, ...]) -> tuple[dict[str, Any], tuple[Path, ...]]:
    if any(path.samefile(other) for other in extending):
        raise RulesError(f"{extending[-1]}, key 'extends': the files extend each other in a circle.")
    data = _parse(path)
    if str(version := data.pop("version", VERSION)) != str(VERSION):
        raise RulesError(f"{path}, key 'version': this asc reads version {VERSION}, not {version!r}. Upgrade asc.")
    if "extends" not in data:
        return data, (*extending, path)
    try:
        parent = rules_path(str(data.pop("extends")), path.parent)
    except RulesError as cause:
        raise RulesError(f"{path}, key 'extends': {cause}") from None
    base, paths = _extended(parent, (*extending, path))
    return _merged(base, data), paths


def _merged(base: dict[str, Any], changes: dict[str, Any], name: str = "") -> dict[str, Any]:
    """Tables merge key by key, `false` removes a table, and any other value replaces the inherited one."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(base.get(key), dict) and isinstance(value, dict):
            merged[key] = _merged(base[key], value, key)
        elif value is False and (isinstance(base.get(key), dict) or name in NAMED_TABLES):
            merged.pop(key, None)
        else:
            merged[key] = value
    return merged
