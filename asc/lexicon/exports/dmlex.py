"""A lexicon as OASIS DMLex 1.0 in JSON, with its modules for controlled values, linking and annotation.

DMLex has no element for valency, notes or counts, and no sense inside a sense. So a pattern is a sense whose first
label is its construction, and what else is known of it is in labels and definitions of declared types. A sense that has
several patterns comes before them, and a relation makes them its subsenses. A text in DMLex has no line break, so each
line is a definition or a label of its own.
"""

from collections import Counter
from collections.abc import Iterable

from asc.constructions.notation import VERB
from asc.lexicon.exports import phrases
from asc.lexicon.exports.choosing import verb_ids
from asc.lexicon.exports.nested import Json, dumped
from asc.lexicon.model import NAMED, Entry, Example, Pattern, Sense
from asc.lexicon.origin import Build

LABEL_TYPES = {
    "construction": "A construction, by its slots in Universal Dependencies terms or by its name",
    "slot": "The slot that a part of an example fills",
    "tier": "Whether a construction is a main one of its headword, a shorter form of one, or rare",
    "note": "A line of an editor's note on an entry or an example",
}
DEFINITION_TYPES = {
    "senseNote": "A line of an editor's note on the sense",
    "patternNote": "A line of an editor's note on the pattern",
    "fixed": "Words that the pattern must have",
    "query": "A line of the search query that finds a named construction",
    "frequency": "How often the corpus has the pattern, and its share of the headword's count",
    "slot": "A slot with its label, whether it is optional, its semantic type and role, and its variants",
    "fillers": "The typical words in a slot, with their counts",
    "fillerTypes": "The semantic types of the words in a slot, with their shares and typical words",
}


def _relation_type(name: str, scope: str, member: str, whole: str, part: str) -> Json:
    return {
        "type": name,
        "scopeRestriction": scope,
        "memberTypes": [
            {"role": whole, "type": member, "min": 1, "max": 1, "hint": "none"},
            {"role": part, "type": member, "min": 1, "hint": "embed"},
        ],
    }


RELATION_TYPES = [
    _relation_type("subsensing", "sameEntry", "sense", whole="sense", part="pattern"),
    _relation_type("subentrying", "sameResource", "entry", whole="verb", part="expression"),
]


def dmlex(entries: list[Entry], builds: list[Build]) -> str:
    writer = _Writer()
    listed = [writer.entry(entry) for entry in entries]
    _number_homographs(listed)
    return dumped(
        {
            "title": phrases.TITLE,
            "langCode": builds[-1].language,
            "entries": listed,
            "relations": [*_subsenses(entries), *_subentries(entries)],
            "relationTypes": RELATION_TYPES,
            "partOfSpeechTags": [{"tag": pos} for pos in dict.fromkeys(["verb", NAMED, *(e.pos for e in entries)])],
            "definitionTypeTags": _declared(DEFINITION_TYPES),
            "labelTypeTags": _declared(LABEL_TYPES),
            "labelTags": [{"tag": tag, "typeTag": kind} for tag, kind in sorted(writer.label_types.items())],
            "sourceIdentityTags": [{"tag": "corpus", "description": phrases.corpus_names(builds) or "The corpus"}],
        }
    )


class _Writer:
    """It keeps the type of each label that it has used, for all of them must be declared."""

    def __init__(self) -> None:
        self.label_types: dict[str, str] = {}

    def entry(self, entry: Entry) -> Json:
        senses = [one for sense in entry.senses for one in self._senses(sense, entry.pos)]
        _tell_indicators_apart(senses)
        return {
            "id": entry.id,
            "headword": entry.headword,
            "partsOfSpeech": [entry.pos],
            "labels": self._labels(entry.note, "note"),
            "senses": senses,
        }

    def _senses(self, sense: Sense, pos: str) -> list[Json]:
        meaning = [*_definitions(sense.definition), *_definitions(sense.note, "senseNote")]
        if len(sense.patterns) == 1:
            return [self._pattern(sense.patterns[0], pos, sense.id, meaning)]
        meaning += _definitions(phrases.sense_frequency(sense, pos), "frequency")
        whole = {"id": sense.id, "labels": [], "definitions": _unique(meaning), "examples": []}
        labels = "; ".join(pattern.label for pattern in sense.patterns)
        whole["indicator"] = labels or sense.definition.splitlines()[0]
        return [whole, *(self._pattern(pattern, pos, pattern.id, []) for pattern in sense.patterns)]

    def _pattern(self, pattern: Pattern, pos: str, key: str, meaning: list[Json]) -> Json:
        definitions = [
            *meaning,
            *_definitions(pattern.note, "patternNote"),
            *_definitions(pattern.fixed, "fixed"),
            *_definitions(pattern.query or "", "query"),
            *_definitions(phrases.frequency(pattern, pos), "frequency"),
        ]
        for slot in pattern.slots:
            definitions += _definitions(phrases.described(slot), "slot")
            definitions += _definitions(phrases.counted_fillers(slot), "fillers")
            definitions += _definitions(phrases.counted_types(slot), "fillerTypes")
        return {
            "id": key,
            "indicator": pattern.label,
            "labels": self._labels(pattern.construction, "construction") + self._labels(pattern.tier or "", "tier"),
            "definitions": _unique(definitions),
            "examples": self._examples(pattern.examples),
        }

    def _examples(self, examples: list[Example]) -> list[Json]:
        """A sense has a text only once. If a sentence was picked for two uses in it, it has the notes of both."""
        by_text: dict[str, Json] = {}
        for example in examples:
            written = by_text.setdefault(example.text, self._example(example))
            if example.note:
                labels = written.get("labels", []) + self._labels(example.note, "note")
                written["labels"] = list(dict.fromkeys(labels))
        return list(by_text.values())

    def _example(self, example: Example) -> Json:
        written: Json = {"text": example.text, "headwordMarkers": [], "collocateMarkers": []}
        if example.sent_id:
            written["sourceIdentity"] = "corpus"
        if example.source:
            written["sourceElaboration"] = example.source
        for span in example.spans:
            marker: Json = {"startIndex": span["start"], "endIndex": span["end"]}
            if span["role"] == VERB:
                written["headwordMarkers"].append(marker)
            else:
                marker["labels"] = [self._label(span["role"], "slot")]
                written["collocateMarkers"].append(marker)
        return written

    def _labels(self, text: str, kind: str) -> list[str]:
        return list(dict.fromkeys(self._label(line, kind) for line in _lines(text)))

    def _label(self, tag: str, kind: str) -> str:
        """A tag has one type, so a note that says "rare" is told from the tier as "rare (note)"."""
        while self.label_types.setdefault(tag, kind) != kind:
            tag = f"{tag} ({kind})"
        return tag


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line]


def _definitions(text: str, kind: str = "") -> list[Json]:
    typed = {"definitionType": kind} if kind else {}
    return [{"text": line, **typed} for line in _lines(text)]


def _unique(definitions: list[Json]) -> list[Json]:
    """A sense has a text only once among its definitions. The first stays."""
    by_text: dict[str, Json] = {}
    for definition in definitions:
        by_text.setdefault(definition["text"], definition)
    return list(by_text.values())


def _tell_indicators_apart(senses: list[Json]) -> None:
    """Two constructions can have one label, and two senses one pattern. The second becomes "give sth (2)"."""
    taken = set()
    for sense in senses:
        label = sense["indicator"]
        number = 1
        while sense["indicator"] in taken:
            number += 1
            sense["indicator"] = f"{label} ({number})"
        taken.add(sense["indicator"])


def _number_homographs(entries: list[Json]) -> None:
    totals = Counter(entry["headword"] for entry in entries)
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry["headword"]] += 1
        if totals[entry["headword"]] > 1:
            entry["homographNumber"] = str(seen[entry["headword"]])


def _subsenses(entries: list[Entry]) -> Iterable[Json]:
    for entry in entries:
        for sense in entry.senses:
            if len(sense.patterns) > 1:
                patterns = [{"ref": pattern.id, "role": "pattern"} for pattern in sense.patterns]
                yield {"type": "subsensing", "members": [{"ref": sense.id, "role": "sense"}, *patterns]}


def _subentries(entries: list[Entry]) -> Iterable[Json]:
    verbs = verb_ids(entries)
    for entry in entries:
        if entry.expression_of in verbs:
            verb = {"ref": verbs[entry.expression_of], "role": "verb"}
            yield {"type": "subentrying", "members": [verb, {"ref": entry.id, "role": "expression"}]}


def _declared(descriptions: dict[str, str]) -> list[Json]:
    return [{"tag": tag, "description": description} for tag, description in descriptions.items()]
