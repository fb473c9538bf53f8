"""A lexicon as TEI Lex-0: an entry for each verb, and a sense for each of its constructions."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from asc.constructions.notation import VERB
from asc.corpus.running_text import cut_at
from asc.lexicon.reading import Item

# XML cannot hold these at all, and reads a carriage return as a line feed. One stands for one, so spans stay right.
NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name.replace("_", ":"): value for name, value in attributes.items()})
    element.text = text
    return element


def tei(entries: list[Item], builds: list[Item]) -> str:
    root, language = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0"), builds[-1]["language"]
    _header(_add(root, "teiHeader"), builds[-1])
    body, quotes = _add(_add(root, "text"), "body"), []
    for entry in entries:
        element = _add(body, "entry", xml_id=entry["id"], xml_lang=language)
        _add(_add(element, "form", type="lemma"), "orth", entry["headword"])
        _add(_add(element, "gramGrp"), "gram", entry["kind"], type="pos")
        for item in entry["constructions"]:
            quotes += _sense(_add(element, "sense", xml_id=item["id"]), item)
    indent(root)
    # A quotation is filled in last, since indenting would put spaces into it.
    for quote, example in quotes:
        _fill(quote, example)
    return NOT_XML.sub("\ufffd", f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n')


def _header(header: Element, build: Item) -> None:
    description = _add(header, "fileDesc")
    _add(_add(description, "titleStmt"), "title", "Constructions")
    publication = _add(description, "publicationStmt")
    _add(publication, "publisher", f"Exported by asc {build['asc_version']}")
    _add(_add(publication, "availability", status="unknown"), "p", "The examples are under the terms of their corpus.")
    _add(_add(_add(description, "sourceDesc"), "listBibl", type="corpora"), "bibl", ", ".join(build["corpus"][:20]))
    _add(_add(_add(header, "profileDesc"), "langUsage"), "language", ident=build["language"], role="objectLanguage")


def _sense(sense: Element, item: Item) -> list[tuple[Element, Item]]:
    if item["query"]:
        _add(sense, "note", item["query"], type="query")
    else:
        grammar = _add(sense, "gramGrp")
        _add(grammar, "gram", item["construction"], type="valency")
        for slot in item["slots"]:
            if slot["slot"] != "nsubj":
                _add(grammar, "gram", slot["label"], type="government")
    if item["definition"]:
        _add(sense, "def", item["definition"])
    if item["note"]:
        _add(sense, "note", item["note"])
    for slot in item["slots"]:
        if slot["fillers"]:
            _add(sense, "note", f"{slot['slot']}: {', '.join(one['lemma'] for one in slot['fillers'])}", type="fillers")
    quotes = []
    for example in item["examples"]:
        citation = _add(sense, "cit", type="example", xml_id=example["id"])
        quotes.append((_add(citation, "quote"), example))
        if example["sent_id"]:
            _add(citation, "bibl", example["sent_id"])
    return quotes


def _fill(quote: Element, example: Item) -> None:
    (quote.text, _), *rest = cut_at(example["text"], example["spans"])
    for (text, role), (tail, _) in zip(rest[::2], rest[1::2], strict=True):
        _add(quote, "seg", text, type="verb" if role == VERB else "slot", n=role).tail = tail
