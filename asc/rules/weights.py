"""Writing fitted weights as the `[[weights]]` tables of a TOML file."""

import json
from collections.abc import Sequence

from asc.rules.schema import VERSION, Weights


def weights_toml(weights: Sequence[Weights], comment: str, extends: str | None = None) -> str:
    """Return a file that `weights` can name. With `extends` it is a whole rules file as well."""
    lines = [f"# {comment}", f"version = {VERSION}"]
    if extends:
        lines.append(f"extends = {_quoted(extends)}")
    for one in weights:
        lines += ["", "[[weights]]", f"relation = {_quoted(one.relation)}", f"bias = {one.bias}"]
        if one.general:
            lines.append("general = true")
        lines += _table("weights.features", one.features)
        lines += _table("weights.slots", one.slots)
    return "\n".join(lines) + "\n"


def _table(title: str, weights: dict[str, float]) -> list[str]:
    if not weights:
        return []
    entries = [f"{_key(name)} = {weight}" for name, weight in weights.items()]
    return ["", f"[{title}]", *entries]


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else _quoted(name)


def _quoted(text: str) -> str:
    """JSON's strings are TOML's too."""
    return json.dumps(text, ensure_ascii=False)
