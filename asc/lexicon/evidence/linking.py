"""Linking an editor's pattern to the rows that the corpus lists, by their slots.

Each *form* of a pattern, with and without its bracketed slots, takes the row that equals it, and any new row
that it describes: `V ccomp` follows to `nsubj V ccomp+that`, and `V obl+ill` to `V obl+ill/obl+add`. A form
that no row has is an *own form*, which is looked for clause by clause. The rows that are left are proposed.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from asc.constructions.matching import describes
from asc.constructions.notation import SUBJECT, Construction
from asc.constructions.refined.choosing import is_judged
from asc.entries.patterns import is_told_by_subject
from asc.lexicon.evidence.claims import Claim, Standing
from asc.lexicon.notation import parsed
from asc.rules import Rules

# A verb's listed constructions, by their cliques. Pools go by their names.
Rows = dict[int, Construction]


class OwnForm(NamedTuple):
    """A form that `is_frame` is just what some clauses have, and means no more than that."""

    construction: Construction
    is_frame: bool


class Link(NamedTuple):
    """`cliques` are the rows that a claim takes, the longest first. It `is_exact` if they are just its forms."""

    claim: Claim
    cliques: list[int]
    own_forms: list[OwnForm]
    is_exact: bool


def link(claim: Claim, rows: Rows, frames: Collection[Construction], rules: Rules) -> Link:
    """`frames` are all that the verb's clauses have, listed or not."""
    cliques = []
    own_forms = []
    is_exact = True
    for form in parsed(claim.construction).expansions():
        equal = [clique for clique, row in rows.items() if row == form and not claim.fixed]
        if equal:
            kinds = [] if claim.is_written else _new_kinds(form, claim, rows, rules)
            cliques += equal + kinds
            is_exact &= not kinds
            continue
        is_exact = False
        is_frame = claim.is_written and form in frames and not claim.fixed
        described = [] if is_frame or claim.fixed else _described(form, claim, rows, rules)
        cliques += described
        # What an editor has typed may have alternatives, of which only some are listed.
        if claim.is_written or not described:
            own_forms.append(OwnForm(form, is_frame))
    return Link(claim, list(dict.fromkeys(cliques)), own_forms, is_exact)


def _described(form: Construction, claim: Claim, rows: Rows, rules: Rules) -> list[int]:
    """A subject is left out of account, since other rules may supply one that a clause has dropped.

    But nothing else tells "be former" from "former + noun", so neither describes the other.
    """
    if is_told_by_subject(form, rules):
        return []
    rivals = [] if claim.is_written else [one for text in claim.rivals for one in parsed(text).expansions()]
    bare = form.without(SUBJECT)
    fitting = {clique: row for clique, row in rows.items() if describes(bare, row.without(SUBJECT), rules.matching)}
    return [clique for clique, row in fitting.items() if row not in rivals]


def _new_kinds(form: Construction, claim: Claim, rows: Rows, rules: Rules) -> list[int]:
    """`V ccomp` may still be listed when most of its clauses have gone to a new `V ccomp+that`."""
    others = {clique: row for clique, row in rows.items() if row != form and len(row.choices) == len(form.choices)}
    kinds = {clique: row for clique, row in others.items() if describes(form, row, rules.matching)}
    return _described(form, claim, kinds, rules) if kinds else []


def heirs_of_dismissed(links: Iterable[Link], rows: Rows, rules: Rules) -> dict[int, int | None]:
    """Return each row that an editor has dismissed, with the row that gets its clauses, if any.

    Once "take sth in sth" is deleted, its clauses count for "take sth". Those of "take sth" count for no other.
    """
    dismissed: set[int] = set()
    wanted: set[int] = set()
    for one in links:
        (dismissed if one.claim.standing == Standing.DISMISSED else wanted).update(one.cliques)
    dismissed -= wanted
    longest_first = sorted(rows.keys() - dismissed, key=lambda clique: (-len(rows[clique].choices), clique))
    return {
        clique: next((other for other in longest_first if _lacks_only_obliques(rows[other], rows[clique], rules)), None)
        for clique in dismissed
    }


def _lacks_only_obliques(shorter: Construction, longer: Construction, rules: Rules) -> bool:
    own = Counter(shorter.choices)
    whole = Counter(longer.choices)
    return own <= whole and all(is_judged(choice, rules) for choice in whole - own)
