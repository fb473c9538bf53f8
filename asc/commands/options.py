"""The arguments and options that several commands have, so that each is spelt and explained once."""

from pathlib import Path
from typing import Annotated, Any

import typer

from asc.defaults import METHODS, RANKERS, STRATEGIES, TIERS
from asc.outputs import Output
from asc.parts_of_speech import PARTS_OF_SPEECH


def option(name: str, metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(*name.split(), metavar=metavar, help=text, **limits)


def flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def output_option(metavar: str, text: str) -> Any:
    return option("--output -o", metavar, text, parser=Path)


def pos_option(default: str) -> Any:
    return option("--pos", "|".join(PARTS_OF_SPEECH), f"The headwords' part of speech. {default}")


SOURCE_HELP = "CoNLL-U or vertical files, folders, globs, an index, ud:TREEBANK, or - for standard input."
OneSource = Annotated[str, typer.Argument(metavar="CORPUS", help=SOURCE_HELP)]
Sources = Annotated[list[str], typer.Argument(metavar="CORPUS", help=SOURCE_HELP)]
OptionalSources = Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]", help=SOURCE_HELP)]
RulesName = Annotated[
    str | None, option("--rules", "NAME|FILE", "Rules to read the corpus with. By default those of its language.")
]
Scheduler = Annotated[
    str | None, option("--scheduler", "ADDRESS", "Run on this Dask cluster, whose workers share your file system.")
]

EditorName = Annotated[
    str | None,
    option("--editor", "NAME", "Your name in the lexicon's history. By default ASC_EDITOR, or your user name."),
]
Force = Annotated[bool, flag("--force", "Replace a file even if it is not an unchanged earlier output.")]
TableOutput = Annotated[Output | None, output_option("FILE", "Write a .csv, .tsv, .xlsx, .json or .parquet file.")]
FolderOutput = Annotated[Path, output_option("NAME.asc", "The folder to write.")]
CorpusOutput = Annotated[Output | None, output_option("FILE", "Write a CoNLL-U file, compressed if its name says so.")]

OneVerb = Annotated[str, typer.Argument(metavar="VERB", help="The verb's lemma, or an expression.")]
Verb = Annotated[list[str] | None, option("--verb", "VERB", "Only this verb, however rare. Repeatable.")]
VerbFile = Annotated[Path | None, option("--verbs", "FILE", "Only the verbs listed in this file.")]
# A command hands it to `Corpus.with_pos`.
Pos = Annotated[str | None, pos_option("By default verb.")]
WordPos = Annotated[str | None, pos_option("By default the one that the word mostly is.")]
Method = Annotated[str, option("--method", "|".join(METHODS), "How constructions are found.")]
Tier = Annotated[
    list[str] | None, option("--tier", "|".join(TIERS), "Only the constructions of this tier. Repeatable.")
]
Threshold = Annotated[
    float, option("--threshold", "SHARE", "The share of a verb's clauses that makes a slot or pair frequent.")
]
MinClauses = Annotated[int, option("--min-clauses", "N", "Leave out verbs with fewer clauses.", min=0)]

Lists = Annotated[list[str] | None, option("--list", "NAME=FILE", "Words that a query names as $NAME. Repeatable.")]
Matches = Annotated[str, option("--matches", "|".join(STRATEGIES), "Which overlapping CQP matches count.")]
Seeds = Annotated[Path | None, option("--seeds", "FILE", "A table of hits that are marked true or false.")]
Ranker = Annotated[str | None, option("--ranker", "|".join(RANKERS), f"How to rerank. By default {RANKERS[0]}.")]
Slot = Annotated[list[str] | None, option("--slot", "NODE", "Compare only this node's fillers. Repeatable.")]
Similarity = Annotated[
    list[str] | None, option("--similarity", "NAME", "In reranking, compare only by this. Repeatable.")
]
Vectors = Annotated[
    str | None,
    option("--vectors", "FILE|hf:MODEL|corpus", "Word vectors. By default the model's, with the extra 'vectors'."),
]
Wordnet = Annotated[Path | None, option("--wordnet", "FILE", "A wordnet in WN-LMF, or SALDO.")]
Frames = Annotated[Path | None, option("--frames", "FILE", "FrameNet's luIndex.xml, or a table of frames.")]
RandomSeed = Annotated[int, option("--random-seed", "N", "Another number draws other lots.")]


def asked_verbs(verb: list[str] | None, verbs: Path | None) -> list[str]:
    from asc.tables import read_list

    return [*(verb or ()), *(read_list(verbs, "verb") if verbs else ())]


def named_lists(lists: list[str] | None) -> dict[str, Path]:
    files = {}
    for typed in lists or ():
        name, _, path = typed.partition("=")
        name = name.strip("$ ")
        if not path or name in files:
            raise typer.BadParameter("Write each list as --list NAME=FILE, with a name of its own.")
        files[name] = Path(path)
    return files
