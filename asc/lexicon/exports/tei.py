"""A lexicon as TEI Lex-0. A sense with one pattern is one `sense`, and one with several has a subsense for each.

The elements are written as text, which is several times as fast as building their tree. Every text and attribute goes
through `_leaf` or `_start`, which escape it.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape

from asc.constructions.notation import VERB
from asc.corpus.running_text import cut_at
from asc.lexicon.exports import phrases
from asc.lexicon.exports.choosing import verb_ids
from asc.lexicon.model import NAMED, Entry, Example, Pattern, PatternSlot, Sense
from asc.lexicon.notation import fixed_words, parsed
from asc.lexicon.origin import Build
from asc.parts_of_speech import DEFAULT_POS, pos_name

VALENCIES = ("intransitive", "transitive", "ditransitive")
# With one of these and no object, grammars differ on whether a verb is transitive: "say that ...", "jdm helfen".
LIKE_OBJECTS = {"iobj", "ccomp", "xcomp"}


def tei(entries: list[Entry], builds: list[Build]) -> str:
    verbs = verb_ids(entries)
    body = _group("body", [_entry(entry, builds[-1].language, verbs) for entry in entries])
    parts = [_header(builds), _group("text", [body])]
    root = _group("TEI", parts, xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    return phrases.without_controls(f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n')


def _header(builds: list[Build]) -> str:
    terms = _leaf("p", "The examples are under the terms of their corpus.")
    publisher = _leaf("publisher", f"Exported by asc {builds[-1].asc_version}")
    corpora = _group("listBibl", [_leaf("bibl", phrases.corpus_names(builds))], type="corpora")
    description = [
        _group("titleStmt", [_leaf("title", phrases.TITLE)]),
        _group("publicationStmt", [publisher, _group("availability", [terms], status="unknown")]),
        _group("sourceDesc", [corpora]),
    ]
    language = _group("language", [], ident=builds[-1].language, role="objectLanguage")
    profile = _group("profileDesc", [_group("langUsage", [language])])
    return _group("teiHeader", [_group("fileDesc", description), profile])


def _entry(entry: Entry, language: str, verbs: dict[str, str]) -> str:
    parts = [
        _group("form", [_leaf("orth", entry.headword)], type="lemma"),
        _group("gramGrp", [_leaf("gram", entry.pos if entry.pos == NAMED else pos_name(entry.pos), type="pos")]),
        _leaf("usg", phrases.entry_frequency(entry), type="frequency"),
        _leaf("note", entry.note),
    ]
    if entry.expression_of:
        target = f"#{verbs[entry.expression_of]}" if entry.expression_of in verbs else ""
        verb = _leaf("ref", entry.expression_of, type="entry", target=target)
        parts.append(_group("xr", [verb], type="related", subtype="expressionOf"))
    parts += [_sense(sense, entry.pos) for sense in entry.senses]
    return _group("entry", parts, xml_id=entry.id, xml_lang=language)


def _sense(sense: Sense, pos: str) -> str:
    parts = [_leaf("def", sense.definition), _leaf("note", sense.note, type="sense")]
    if len(sense.patterns) == 1:
        parts += _pattern(sense.patterns[0], pos)
    else:
        parts.append(_leaf("usg", phrases.sense_frequency(sense, pos), type="frequency"))
        parts += [_group("sense", _pattern(pattern, pos), xml_id=pattern.id) for pattern in sense.patterns]
    return _group("sense", parts, xml_id=sense.id, n=str(sense.number))


def _pattern(pattern: Pattern, pos: str) -> Iterator[str]:
    yield _group("gramGrp", _grammar(pattern, pos))
    yield _leaf("usg", phrases.frequency(pattern, pos), type="frequency", subtype=pattern.tier)
    yield _leaf("note", pattern.query, type="query")
    yield _leaf("note", pattern.note)
    for slot in pattern.slots:
        yield _leaf("note", phrases.counted_fillers(slot), type="fillers")
        yield _leaf("note", phrases.counted_types(slot), type="fillerTypes")
    yield from map(_example, pattern.examples)


def _grammar(pattern: Pattern, pos: str) -> Iterator[str]:
    notation = "" if pattern.query else pattern.construction
    yield _leaf("gram", pattern.label, type="construction", norm=notation)
    # A fixed word may be the object, as in "take [care] of", and nothing says whether it is.
    if pos == DEFAULT_POS and notation and not pattern.fixed:
        for valency in valencies(notation):
            yield _leaf("gram", valency, type="valency")
    for word in fixed_words(pattern.fixed):
        yield _leaf("gram", str(word).strip("[]"), type="collocate")
    for slot in pattern.slots:
        yield from _slot(slot, is_node=not notation)


@lru_cache(maxsize=20_000)
def valencies(construction: str) -> list[str]:
    """Return "transitive" and "ditransitive" for "give (sb) sth", and "intransitive" for "depend on sth"."""
    numbers = set()
    for variant in parsed(construction).variants():
        relations = [slot.relation for slot in variant.slots]
        if "obj" in relations:
            numbers.add(relations.count("obj") + relations.count("iobj"))
        elif LIKE_OBJECTS.isdisjoint(relations):
            numbers.add(0)
    return [name for objects, name in enumerate(VALENCIES) if objects in numbers]


def _slot(slot: PatternSlot, is_node: bool) -> Iterator[str]:
    """A verb governs the form of each slot but that of an ordinary subject. A query's node can be any word."""
    name = slot.slot
    if is_node:
        kind = "node"
    elif name == "nsubj":
        kind = "subject"
    else:
        kind = "government"
    optional = "optional" if slot.optional else None
    proposed = "proposed" if slot.role_is_proposed else None
    yield _leaf("gram", slot.label, type=kind, subtype=optional, n=name)
    yield _leaf("gram", slot.type, type="semanticType", subtype="proposed" if slot.type_is_proposed else None, n=name)
    yield _leaf("gram", slot.role, type="semanticRole", subtype=proposed, n=name)
    yield _leaf("gram", slot.variants, type="variants", n=name)


def _example(example: Example) -> str:
    quotation = ""
    for text, role in cut_at(example.text, example.spans):
        if role:
            kind = "verb" if role == VERB else "slot"
            quotation += _leaf("seg", text, type=kind, n=role)
        else:
            quotation += escape(text, quote=False)
    source = _leaf("bibl", example.source)
    note = _leaf("note", example.note)
    return _group("cit", [f"<quote>{quotation}</quote>", source, note], type="example", xml_id=example.id)


def _leaf(tag: str, text: str | None, **attributes: str | None) -> str:
    """Return an element with a text, or nothing if there is none."""
    return f"{_start(tag, **attributes)}{escape(text, quote=False)}</{tag}>" if text else ""


def _group(tag: str, children: Iterable[str], **attributes: str) -> str:
    return "\n".join([_start(tag, **attributes), *filter(None, children), f"</{tag}>"])


@lru_cache(maxsize=1000)
def _start(tag: str, **attributes: str | None) -> str:
    """Return a start tag without its empty attributes. `xml_id` stands for `xml:id`."""
    written = [f' {name.replace("_", ":")}="{escape(value)}"' for name, value in attributes.items() if value]
    return f"<{tag}{''.join(written)}>"
