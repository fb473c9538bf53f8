"""The Typer application, and what all commands share: the corpus options, and the care for inputs."""

import inspect
import os
import re
import signal
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from asc.commands.display import checked_output
from asc.commands.options import (
    CorpusOutput,
    Force,
    OneSource,
    OptionalSources,
    RulesName,
    Scheduler,
    Sources,
    TableOutput,
    flag,
    named_lists,
)
from asc.errors import AscError, OutputError
from asc.outputs import check_place
from asc.progress import log, silence

# The commands by job, as `asc --help` and the manual list them.
JOBS = {
    "Start here": "demo serve",
    "Get and prepare a corpus": "fetch parse info show index rules",
    "Make or check a dictionary": "profile lexicon attest",
    "Find constructions": "extract explain adjuncts annotate dependents pairs",
    "Search and discover": "search ngrams agreement",
    "Group by meaning": "senses types cluster vectors",
    "Compare": "compare contrast similar alternations productivity",
    "Score and train": "evaluate gold learn",
}


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), self.commands[name].help) for name in names.split()])


app = typer.Typer(
    cls=_ByJob,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)

Command = Callable[..., None]

CLOSED_PIPE = 141
# The parameters that name a file to write.
WRITTEN = ("output", "plot", "review")


def _corpus_options(
    rules: RulesName = None,
    strict: Annotated[bool, flag("--strict", "Stop at the first faulty sentence.")] = False,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE[,VALUE]", help="Only the sentences with this metadata. Repeatable."),
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The columns of a vertical file, in order.")
    ] = None,
    drop_repeats: Annotated[bool, flag("--drop-repeats", "Count a repeated sentence only once.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """The options of every command that reads a corpus. They are the keywords of `Corpus`."""


CORPUS_OPTIONS = dict(inspect.signature(_corpus_options).parameters)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"asc {version('asc-toolkit')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find constructions in Universal Dependencies corpora, and make dictionary entries of them.

    `asc COMMAND --help` lists a command's options.
    """


def _allow_interrupts() -> None:
    """Importing Polars makes a wait for a pipe or the keyboard go on through Ctrl-C. Undo that."""
    import polars  # noqa: F401

    if sys.platform != "win32":
        signal.siginterrupt(signal.SIGINT, True)


def _check_encoding(values: dict[str, Any]) -> None:
    """Refuse a word or query with bytes that the locale cannot read. A file's name may have any."""
    typed = [value for name, value in values.items() if name not in {"corpus", "texts"}]
    for text in (one for value in typed for one in (value if isinstance(value, list) else [value])):
        if isinstance(text, str) and re.search("[\udc80-\udcff]", text):
            raise AscError(
                f"'{text[:200]}' is not text in this terminal's encoding, {sys.getfilesystemencoding()}. "
                "Type it in UTF-8, and set PYTHONUTF8=1 or a UTF-8 locale."
            )


def _check_one_word(values: dict[str, Any]) -> None:
    """In `asc similar CORPUS give send`, "give" would be taken for a second file."""
    if not isinstance(values.get("verb"), str) or not isinstance(values["corpus"], list):
        return
    for name in values["corpus"][1:]:
        if name.replace(" ", "").isalpha() and not os.path.exists(name):
            raise AscError(
                f"'{name[:200]}' is no file, and this command takes one word. Put an expression in quotes. "
                "To compare two words, use `asc contrast`."
            )


def _inputs(values: dict[str, Any]) -> list[object]:
    """Return all that a command was given which could name a file to read."""
    given = [value for name, value in values.items() if name not in WRITTEN]
    inputs = [one for value in given for one in (value if isinstance(value, list) else [value])]
    inputs += named_lists(values.get("lists")).values()
    return inputs + (values["corpus"].files if "corpus" in values else [])


def _check_outputs(values: dict[str, Any]) -> None:
    """Refuse an output that would replace an input, or the command's other output."""
    paths = [values[name] for name in WRITTEN if values.get(name)]
    if len({os.path.realpath(path) for path in paths}) < len(paths):
        raise OutputError(f"{paths[0]} is given for two outputs. Give each a name of its own.")
    for path in paths:
        check_place(path, _inputs(values), folder=True)


def _warn_if_inside(output: Path, corpus: object) -> None:
    for source in corpus if isinstance(corpus, list) else [corpus]:
        if Path(str(source)).resolve() in output.resolve().parents:
            log.warning("%s is in the folder %s, and will be read as part of that corpus from now on.", output, source)


def command(function: Command, sources: object = Sources, group: typer.Typer = app) -> Command:
    """Register a command.

    A parameter `corpus` becomes the CORPUS argument with its options, and arrives as an open `Corpus`. A parameter
    `output` for a table or a corpus brings `--force` with it, and arrives as an `Output` that has been checked.
    """
    own = inspect.signature(function).parameters
    kind = function.__name__.removesuffix("_")
    shared = CORPUS_OPTIONS if "corpus" in own else {}
    written = own["output"].annotation if "output" in own else None
    adds_force = written in (TableOutput, CorpusOutput) and "force" not in own

    @wraps(function)
    def run(**values: Any) -> None:
        _allow_interrupts()
        _check_encoding(values)
        if shared:
            from asc.corpus.corpus import Corpus
            from asc.samples import sample

            _check_one_word(values)
            named = sample().corpus if values["corpus"] in (None, []) else values["corpus"]
            values["corpus"] = Corpus(named, **{name: values.pop(name) for name in shared})
        _check_outputs(values)
        if written is CorpusOutput and values["output"]:
            _warn_if_inside(values["output"], named)
        force = values.pop("force") if adds_force else values.get("force", False)
        if written in (TableOutput, CorpusOutput) and values["output"]:
            is_table = written is TableOutput
            values["output"] = checked_output(values["output"], kind, force, is_table, _inputs(values))
        try:
            function(**values)
            sys.stdout.flush()
        except BrokenPipeError:
            silence(sys.stdout)
            raise typer.Exit(CLOSED_PIPE) from None

    default = None if sources is OptionalSources else inspect.Parameter.empty
    parameters = [
        one.replace(annotation=sources, default=default) if name == "corpus" else one for name, one in own.items()
    ]
    if adds_force:
        parameters.append(own["output"].replace(name="force", default=False, annotation=Force))
    parameters += shared.values()
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    group.command(kind, short_help=function.__doc__)(run)
    return function


def command_on_one_source(function: Command) -> Command:
    """Register a command whose other arguments vary in number, so that CORPUS can only be one."""
    return command(function, OneSource)


def command_on_sample(function: Command) -> Command:
    """Register a command that takes the bundled sample when it is given no CORPUS."""
    return command(function, OptionalSources)
