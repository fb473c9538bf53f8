"""What of an entry is published: the same in every format, and in the workbench's preview.

Rejected patterns, doubtful proposals and emptied copies are left out. A pattern that is in no sense stands as a sense
of its own, after those that editors have made. So a writer of a format sees only senses, numbered from 1 without a gap.
"""

from dataclasses import replace

from asc.lexicon.model import ACCEPT, NAMED, REJECT, Entry, Pattern, Sense
from asc.parts_of_speech import DEFAULT_POS


def is_vouched_for(pattern: Pattern) -> bool:
    """Whoever sorts a pattern into a sense says that the verb has it, and expects to see it under the definition.

    A named construction is put into its sense by asc, so there only the decision counts.
    """
    is_sorted = pattern.sense is not None and not pattern.query
    return pattern.decision == ACCEPT or (is_sorted and pattern.decision != REJECT)


def is_idle_copy(pattern: Pattern) -> bool:
    """A copy that has lost all its clauses to others says nothing, unless an editor has picked an example for it."""
    return pattern.is_emptied and not any(example.decision == ACCEPT for example in pattern.examples)


def is_published(pattern: Pattern, accepted: bool = False) -> bool:
    if pattern.decision == REJECT or pattern.may_be or is_idle_copy(pattern):
        return False
    return is_vouched_for(pattern) or not accepted


def published(entry: Entry, accepted: bool = False) -> Entry:
    """Return an entry with its published senses and patterns, and their printed examples. It may have no sense left."""
    senses: list[Sense] = []
    for sense in [*entry.senses, *map(_as_sense, entry.unsorted)]:
        patterns = [
            replace(pattern, construction=pattern.printed_construction, examples=pattern.printed_examples)
            for pattern in sense.patterns
            if is_published(pattern, accepted)
        ]
        # The definition of a named construction is of that one pattern, and goes with it.
        if patterns or (sense.definition and entry.pos != NAMED):
            senses.append(replace(sense, number=len(senses) + 1, patterns=patterns))
    return replace(entry, senses=senses, unsorted=[])


def verb_ids(entries: list[Entry]) -> dict[str, str]:
    """Return the ids that an expression can refer to, by its `expression_of`. Its plain verb may not be published."""
    verbs = [entry for entry in entries if entry.pos == DEFAULT_POS]
    return {entry.headword: entry.id for entry in verbs} | {entry.verb: entry.id for entry in verbs}


def is_stand_in(sense: Sense) -> bool:
    """Return whether a published sense is only a pattern that no editor has sorted."""
    return any(pattern.id == sense.id for pattern in sense.patterns)


def _as_sense(pattern: Pattern) -> Sense:
    return Sense(pattern.id, pattern.revision, pattern.entry, number=0, definition="", note="", patterns=[pattern])
