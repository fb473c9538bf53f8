"""Everything about a language or tagset, as data: the format of a rules file, and how one is found and read."""

from asc.rules.loading import load_rules, rules_for
from asc.rules.reading import DEFAULT, bundled_rules, rules_for_layout
from asc.rules.schema import Rules, SlotRule, Weights
from asc.rules.sections import Condition

__all__ = [
    "DEFAULT",
    "Condition",
    "Rules",
    "SlotRule",
    "Weights",
    "bundled_rules",
    "load_rules",
    "rules_for",
    "rules_for_layout",
]
