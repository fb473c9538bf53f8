"""Fit the bundled argument weights again, write them into rules/weights/, and print their scores.

    python benchmarks/weights.py DATA/arguments [--features]

The folder has NAME.conllu.gz and NAME.labels.tsv for each treebank, and a name starts with its language. The universal
weights are fitted on all languages, which count equally. A language's own start from universal weights that were
fitted without it, so that its cross-validated score has seen none of the labels that it is tested on.

With --features nothing is written. It prints the mean F1 on unseen languages with each feature added or left out,
which is how UNIVERSAL was chosen.
"""

import logging
import sys
from functools import cache
from pathlib import Path
from statistics import mean

import polars as pl
from timing import header, row

from asc import Corpus
from asc.constructions.arguments import features
from asc.evaluation.labels import argument_scores
from asc.evaluation.learning import Examples, cross_validated, fit, labelled_examples, predict, refitted
from asc.rules import Weights, load_rules
from asc.rules.names import FIRST_ROUND
from asc.rules.weights import weights_toml

WEIGHTS = Path(__file__).resolve().parent.parent / "rules" / "weights"
COMMENT = "Weights in log odds. benchmarks/weights.py writes this file."
# Each language counts as so many labels of a relation.
LABELS_PER_LANGUAGE = 1000
# These say what English does. No labelled language has its verb last, so the fit could not tell.
ONE_SIDED = (
    "after_verb distance distance_before next_to_verb first_after last_after slot_near filler_near verb_slot_near"
).split()
OF_THE_USE = (
    "attraction relative_selectivity relative_core verb_slot_like_object slot_pronouns verb_slot_pronouns slot_fronted "
    "verb_slot_fronted marker_length unmarked_slot filler_frequency filler_selectivity time source manner found_time "
    "found_place"
).split()
OF_THE_CLAUSE = (
    "phrase_gap beyond_object has_object repeated dative plural indefinite has_comma has_fixed_adposition"
).split()
UNIVERSAL = [*OF_THE_USE, *OF_THE_CLAUSE, *features.MEANINGS]
OF_ADVERBS = (
    "attraction class_attraction goal_attraction place_attraction filler_selectivity filler_association time goal "
    "source place manner phrase_gap has_object has_comma"
).split()

folder = Path(sys.argv[1])
treebanks = sorted(path.name.split(".")[0] for path in folder.glob("*.labels.tsv"))
logging.disable(logging.WARNING)


def language_of(treebank):
    return treebank.split("_")[0]


LANGUAGES = tuple(dict.fromkeys(map(language_of, treebanks)))


def others(language):
    return tuple(other for other in LANGUAGES if other != language)


def with_weights(rules, weights):
    return load_rules(rules).model_copy(update={"weights": tuple(weights)})


@cache
def examples(treebank, rules, first_from=()):
    """Return a treebank's examples, with the first round's judgements by weights fitted to some languages."""
    weights = [Weights(relation="obl"), Weights(relation="advmod"), *([first_round(first_from)] if first_from else [])]
    corpus = Corpus(folder / f"{treebank}.conllu.gz", rules)
    corpus.rules = with_weights(rules, weights)
    return labelled_examples(corpus, folder / f"{treebank}.labels.tsv")


def joined(parts):
    return Examples(pl.concat(part.dependents for part in parts), pl.concat(part.features for part in parts))


def of_language(language, rules, first_from=()):
    return joined([examples(one, rules, first_from) for one in treebanks if language_of(one) == language])


def pooled(languages, names, first_from=()):
    """Each language comes twice, with its own word classes and without, since the weights must serve both cases."""
    importance = LABELS_PER_LANGUAGE / 2 / pl.len().over("weights")
    parts = [of_language(language, rules, first_from) for language in languages for rules in (language, "universal")]
    return joined([Examples(one.with_columns(importance=importance), own.select(names)) for one, own in parts])


@cache
def first_round(languages):
    fitted = fit(pooled(languages, OF_THE_USE), Weights(relation="obl"), slot_biases=False)
    return fitted.model_copy(update={"relation": FIRST_ROUND})


def universal(languages, names=UNIVERSAL):
    chosen = {"obl": names, "advmod": OF_ADVERBS}
    sets = [fit(pooled(languages, own, languages), Weights(relation=one), False) for one, own in chosen.items()]
    return (*sets, first_round(languages))


def f1(judged):
    return argument_scores(judged)["f1"][0]


def unseen_language(treebank, rules, weights):
    tested = examples(treebank, rules, others(language_of(treebank)))
    return f1(predict(tested, with_weights(rules, weights)))


def unseen_languages(names):
    """Return the mean F1 with each language's rules and with the universal ones."""
    weights = {language: universal(others(language), names) for language in LANGUAGES}
    own = [unseen_language(one, language_of(one), weights[language_of(one)]) for one in treebanks]
    without = [unseen_language(one, "universal", weights[language_of(one)]) for one in treebanks]
    return f"{mean(own):.3f}", f"{mean(without):.3f}"


def try_features():
    header("Features", "With the language's rules", "With universal")
    row("as chosen", *unseen_languages(UNIVERSAL))
    for name in examples(treebanks[0], "universal").features.columns:
        if name in UNIVERSAL:
            row(f"without {name}", *unseen_languages([other for other in UNIVERSAL if other != name]))
        elif name not in ONE_SIDED:
            row(f"with {name}", *unseen_languages([*UNIVERSAL, name]))


def save(name, weights):
    (WEIGHTS / f"{name}.toml").write_text(weights_toml(weights, COMMENT), encoding="utf-8")


def fit_all():
    common = universal(LANGUAGES)
    save("universal", [one.model_copy(update={"general": one.relation == "obl"}) for one in common])
    header("Treebank", "Fitted verbs", "Unseen verbs", "Unseen language", "The same under universal")
    for language in LANGUAGES:
        rules = refitted(with_weights(language, common), of_language(language, language, LANGUAGES), common)
        save(language, rules.weights)
        start = universal(others(language))
        unseen = of_language(language, language, others(language))
        by_verb = cross_validated(with_weights(language, start), unseen, start)
        for treebank in (one for one in treebanks if language_of(one) == language):
            own = examples(treebank, language, LANGUAGES)
            scores = (
                f1(predict(own, rules)),
                f1(by_verb.join(own.dependents, on=["sent_id", "id"], how="semi")),
                unseen_language(treebank, language, start),
                unseen_language(treebank, "universal", start),
            )
            row(treebank, *(f"{score:.3f}" for score in scores))


if "--features" in sys.argv:
    try_features()
else:
    fit_all()
