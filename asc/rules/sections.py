"""What every table of a rules file is made of: known keys, lists of values, and conditions on a word."""

import re
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
)

from asc.rules.findings import did_you_mean
from asc.rules.names import same_but_for_case, ud_features

FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")
TESTED = ("deprel", "upos", "xpos", "lemma", "form", "ending", "form_ending")


def unknown_key(key: str, known: Collection[str]) -> str:
    hint = did_you_mean(key, known) or f" Use: {', '.join(known)}."
    return f"unknown key '{key}'.{hint}"


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _sides(sides: tuple[str, ...]) -> tuple[str, ...]:
    if not set(sides) <= {"before", "after"}:
        raise ValueError('a word stands "before" or "after" its head')
    return sides


def _regex(pattern: str) -> str:
    import polars as pl

    try:
        pl.Series([""]).str.contains(pattern)
    except pl.exceptions.PolarsError:
        raise ValueError("this is no regular expression") from None
    return pattern


def _replacement(text: str) -> str:
    if re.search(r"\\\d|\$\d+[A-Za-z_]", text):
        raise ValueError("write a group of the pattern as ${1}")
    return text


Values = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Regex = Annotated[str, AfterValidator(_regex)]
# Each pattern's matches are replaced, in this order.
Spellings = dict[Regex, Annotated[str, AfterValidator(_replacement)]]


class Section(BaseModel):
    """A table of a rules file. A key that it does not know is a mistake."""

    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    @classmethod
    def knows(cls, key: str) -> bool:
        return key in cls.model_fields

    @classmethod
    def refusal(cls, key: str) -> str:
        return unknown_key(key, cls.model_fields)

    def model_post_init(self, context: Any) -> None:
        for key in self.model_extra or ():
            if not self.knows(key):
                raise ValueError(self.refusal(key))


class Condition(Section):
    """A test on one word: every key must hold, with any of its values. A capitalised key is a feature."""

    __pydantic_extra__: dict[str, Values] = Field(init=False)

    deprel: Values = ()
    upos: Values = ()
    xpos: Values = ()
    lemma: Values = ()
    form: Values = ()
    ending: Values = ()
    form_ending: Values = ()
    side: Annotated[Values, AfterValidator(_sides)] = ()
    head: "Conditions" = ()
    child: "Conditions" = ()
    no_child: "Conditions" = ()

    @classmethod
    def knows(cls, key: str) -> bool:
        return bool(FEATURE.fullmatch(key))

    @classmethod
    def refusal(cls, key: str) -> str:
        return unknown_key(key, same_but_for_case(key, ud_features()) or cls.model_fields)

    def tests(self) -> dict[str, tuple[str, ...]]:
        """Return the allowed values of each column or feature that is tested."""
        columns = {name: getattr(self, name) for name in TESTED}
        return {name: values for name, values in (columns | self.__pydantic_extra__).items() if values}


Conditions = Annotated[tuple[Condition, ...], BeforeValidator(_listed)]
