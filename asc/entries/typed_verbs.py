"""The verb of a typed pattern, where a dictionary spells it otherwise than the corpus does.

It may be a headword that `--verb` takes too, as "inanmak" and "se encontrar" are, or an impersonal's form: "il faut".
"""

from collections import defaultdict
from collections.abc import Collection

from asc.caching import cached_property
from asc.constructions.selection import loosely, verb_names, verbs_by_form
from asc.constructions.table.clause_table import ClauseTable

LONGEST_NAME = 3


class VerbSpeller:
    """`others` are the words of labels and the adpositions, none of which is respelt as a verb."""

    def __init__(self, table: ClauseTable, verbs: Collection[str], others: Collection[str]) -> None:
        self.table = table
        self.rules = table.rules
        self.verbs = verbs
        self.others = others
        self.alike_others: defaultdict[str, list[str]] = defaultdict(list)
        for word, loose in zip(sorted(others), loosely(sorted(others), self.rules), strict=True):
            self.alike_others[loose].append(word)

    def with_known_labels(self, words: list[str]) -> list[str]:
        """Give an adposition or a label the vowel signs that were not typed. If several fit, it is any of them."""
        if not self.rules.labels.alike:
            return words
        spelt = []
        for word, loose in zip(words, loosely(words, self.rules), strict=True):
            is_known = word in self.others or word in self.verbs
            spelt.append(word if is_known else "/".join(self.alike_others.get(loose, [word])))
        return spelt

    def with_headword(self, words: list[str], shortest: int = 1) -> list[str] | None:
        """Respell the longest run of words that is another spelling of a verb. Return None if there is none."""
        sizes = range(LONGEST_NAME, shortest - 1, -1)
        runs = [(start, start + size) for size in sizes for start in range(len(words) - size + 1)]
        for start, end in runs:
            typed = " ".join(words[start:end])
            if typed in self.others or typed in self.verbs:
                continue
            name = self.known(typed)
            if name in self.verbs and sorted(name.split()) != sorted(words[start:end]):
                return [*words[:start], *name.split(), *words[end:]]
        return None

    def known(self, typed: str) -> str:
        """Return a verb as the corpus would spell it."""
        if self.rules.labels.alike and typed not in self.verbs:
            return self.table.verbs_named([typed])[0]
        return verb_names([typed], self.rules)[0]

    def with_lemma(self, words: list[str], form: str) -> list[str] | None:
        """Return "s'agir de qch" for "il s'agit de qch". The dummy goes, since a treebank may call it a subject.

        Rules that list the verbs' endings have done this already, and know that "found" is no "find".
        """
        if self.rules.labels.verb_endings or form not in words:
            return None
        clitic, apostrophe, own = form.rpartition("'")
        if own not in self._by_form:
            return None
        lemma = f"{clitic}{apostrophe}{self._by_form[own]}"
        dummy = self.rules.labels.slots.get("expl+subj")
        return [lemma if word == form else word for word in words if word != dummy]

    @cached_property
    def _by_form(self) -> dict[str, str]:
        return verbs_by_form(self.table.corpus)
