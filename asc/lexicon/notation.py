"""How a lexicon stores a pattern's slots and fixed words, and the ids that come of them."""

from functools import lru_cache

from asc.constructions.notation import Choice, Construction
from asc.entries.typed_labels import FixedWord
from asc.lexicon.migration import stable_id
from asc.parts_of_speech import DEFAULT_POS

# A lexicon has the same few thousand constructions again and again.
parsed = lru_cache(maxsize=20_000)(Construction.parse)


def entry_id(verb: str, pos: str = DEFAULT_POS) -> str:
    """The noun "work" and the verb "work" are two entries."""
    return stable_id("v", verb) if pos == DEFAULT_POS else stable_id("v", verb, pos)


def proposal_id(verb: str, construction: Construction) -> str:
    """Brackets and the order of the slots make no difference to it, since they change with the corpus."""
    choices = (choice.name or "/".join(sorted(map(str, choice.variants))) for choice in construction.choices)
    return stable_id("c", verb, " ".join(sorted(choices)))


def example_id(pattern: str, text: str) -> str:
    return stable_id("e", pattern, text)


def slot_ids(pattern: str, construction: Construction) -> dict[str, Choice]:
    """Return a pattern's slots by their ids, subjects first. A slot that comes again gets a number."""
    slots: dict[str, Choice] = {}
    for choice in (*construction.subjects, *construction.complements):
        earlier = list(slots.values()).count(choice)
        slots[f"{pattern}:{choice.required}{earlier + 1 if earlier else ''}"] = choice
    return slots


def fixed_words(text: str) -> tuple[FixedWord, ...]:
    """Read "[into account] [care]", as `FixedWord` prints itself."""
    phrases = [phrase.strip("[ ").split() for phrase in text.split("]") if phrase]
    return tuple(FixedWord(words[-1], "_".join(words[:-1])) for words in phrases)
