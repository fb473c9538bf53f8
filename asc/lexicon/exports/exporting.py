"""A lexicon in the forms that spreadsheets and dictionary systems load."""

import json
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from asc.constructions.notation import VERB
from asc.defaults import EXPORTS
from asc.errors import LexiconError, OutputError, setting
from asc.lexicon import reading
from asc.lexicon.exports.tei import tei
from asc.lexicon.reading import Item
from asc.lexicon.storage import VERSION, lexicon
from asc.outputs import Output
from asc.progress import counted, log
from asc.tables import write_table

PROPOSED_EXAMPLES = 3
ENDINGS = {
    "xlsx": [".xlsx"],
    "csv": [".csv", ".tsv"],
    "json": [".json"],
    "dmlex": [".json", ".dmlex"],
    "tei": [".xml", ".tei"],
    "gold": [".tsv", ".csv", ".xlsx"],
}


def export_lexicon(
    path: Path, output: Path, form: str | None = None, accepted: bool = False, force: bool = False
) -> None:
    """Write all but the rejected constructions, or only the `accepted`. Without a `form`, the ending names it."""
    form = form or next((name for name in EXPORTS if output.suffix.lower() in ENDINGS[name]), "")
    if form not in EXPORTS:
        raise OutputError(f"Give {setting('format')} as one of: {', '.join(EXPORTS)}.")
    if output.suffix.lower() not in ENDINGS[form]:
        raise OutputError(f"For the format {form}, end the output's name with {' or '.join(ENDINGS[form])}.")
    target = Output(output, "lexicon export", [path], force)
    with lexicon(path) as database:
        items, builds = reading.constructions(database), reading.builds(database)
    wanted = {"accept"} if accepted or form == "gold" else {"accept", ""}
    items = [_printed(item) for item in items if item["decision"] in wanted and (item["verb"] or form != "gold")]
    if not items:
        raise LexiconError(
            f"{path} has no such constructions to export. Accept some with `asc lexicon review` and `apply`."
        )
    if form == "gold":
        write_table(pl.DataFrame(items, {"verb": pl.String, "construction": pl.String}), target)
    elif form in {"xlsx", "csv"}:
        write_table(_flat(items), target)
    else:
        writers: dict[str, Callable[[list[Item], list[Item]], str]] = {"json": _json, "dmlex": _dmlex, "tei": tei}
        target.write(writers[form](_entries(items), builds).encode())
    log.info("Wrote %s to %s", counted(len(items), "construction"), output)


def _printed(item: Item) -> Item:
    """Give a construction its chosen examples, or if it has none the best that were not rejected."""
    chosen, proposed = ([one for one in item["examples"] if one["decision"] == wanted] for wanted in ("accept", ""))
    stale = {} if item["found"] else dict.fromkeys(("count", "share", "low", "high"))
    return item | stale | {"examples": chosen or proposed[:PROPOSED_EXAMPLES]}


def _entries(items: list[Item]) -> list[Item]:
    """Return an entry for each verb, and one for each named construction."""
    entries = []
    for key, group in groupby(items, lambda item: item["verb_id"] or f"{item['id']}-entry"):
        own = list(group)
        rest = [
            {name: value for name, value in item.items() if name not in {"verb_id", "verb", "expression_of"}}
            for item in own
        ]
        head = {
            "id": key,
            "headword": own[0]["verb"] or own[0]["construction"],
            "kind": "verb" if own[0]["verb"] else "construction",
        }
        entries.append(head | {"expression_of": own[0]["expression_of"], "constructions": rest})
    return entries


def _flat(items: list[Item]) -> pl.DataFrame:
    texts = ("verb", "expression_of", "construction", "label", "definition", "query", "decision", "note")
    schema = {
        **dict.fromkeys(texts, pl.String),
        "count": pl.Int64,
        "share": pl.Float64,
        **dict.fromkeys(("fillers", "examples", "sources", "id"), pl.String),
    }
    rows = [
        item
        | {
            "fillers": "; ".join(
                f"{slot['slot']}: {', '.join(one['lemma'] for one in slot['fillers'])}"
                for slot in item["slots"]
                if slot["fillers"]
            ),
            "examples": "\n".join(example["text"] for example in item["examples"]),
            "sources": "\n".join(example["sent_id"] or "" for example in item["examples"]),
        }
        for item in items
    ]
    return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema)


def _dumped(content: dict[str, Any]) -> str:
    return json.dumps(content, ensure_ascii=False, indent=1) + "\n"


def _json(entries: list[Item], builds: list[Item]) -> str:
    return _dumped({"format": "asc-lexicon", "version": VERSION, "builds": builds, "entries": entries})


def _dmlex(entries: list[Item], builds: list[Item]) -> str:
    """DMLex has no valency element, so a construction is a sense whose label is declared as one."""
    tags: dict[str, str] = {}

    def tag(text: str, kind: str) -> list[str]:
        # A slot and a named construction could be spelt alike, and a tag has one type.
        text = text if tags.setdefault(text, kind) == kind else f"{text} ({kind})"
        tags[text] = kind
        return [text]

    def example(one: Item) -> Item:
        markers = [(span["role"], {"startIndex": span["start"], "endIndex": span["end"]}) for span in one["spans"]]
        return {
            "text": one["text"],
            **({"sourceIdentity": "corpus", "sourceElaboration": one["sent_id"]} if one["sent_id"] else {}),
            "headwordMarkers": [marker for role, marker in markers if role == VERB],
            "collocateMarkers": [marker | {"labels": tag(role, "slot")} for role, marker in markers if role != VERB],
        }

    def sense(item: Item) -> Item:
        return {
            "id": item["id"],
            "indicator": item["label"],
            "labels": tag(item["construction"], "construction"),
            "definitions": [{"text": item["definition"]}] if item["definition"] else [],
            "examples": [example(one) for one in item["examples"]],
        }

    listed = [
        {
            "id": entry["id"],
            "headword": entry["headword"],
            "partsOfSpeech": [entry["kind"]],
            "senses": [sense(item) for item in entry["constructions"]],
        }
        for entry in entries
    ]
    return _dumped(
        {
            "title": "Constructions",
            "langCode": builds[-1]["language"],
            "entries": listed,
            "partOfSpeechTags": [{"tag": "verb"}, {"tag": "construction"}],
            "labelTypeTags": [
                {
                    "tag": "construction",
                    "description": "A construction, by its slots in Universal Dependencies terms or by its name",
                },
                {"tag": "slot", "description": "The slot that a part of an example fills"},
            ],
            "labelTags": [{"tag": text, "typeTag": kind} for text, kind in sorted(tags.items())],
            "sourceIdentityTags": [{"tag": "corpus", "description": ", ".join(builds[-1]["corpus"][:20])}],
        }
    )
