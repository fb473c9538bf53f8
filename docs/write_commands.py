"""Write commands.md from the commands themselves: python docs/write_commands.py"""

from pathlib import Path

import typer

from asc.commands.app import CORPUS_OPTIONS, app

HEAD = """# Commands

`python docs/write_commands.py` writes this page from the code, and `asc COMMAND --help` says the same.

## Reading a corpus

CORPUS is {source}
Every command that takes one also takes these options.

"""


def commands(group, words=("asc",)):
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def table(parameters):
    lines = ["| Argument or option | Meaning |", "|---|---|"]
    for one in parameters:
        names = [*one.opts, *one.secondary_opts] if one.param_type_name == "option" else []
        default = "" if one.default is None or one.default in ("", False, True) else f" By default `{one.default}`."
        required = " Required." * bool(one.required and names)
        cells = f"`{' '.join(filter(None, [', '.join(names), one.metavar]))}`", f"{one.help}{default}{required}"
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def page():
    every = dict(commands(typer.main.get_command(app)))
    corpus, *shared = (one for one in every["asc info"].params if one.name in {"corpus", *CORPUS_OPTIONS})
    parts = [HEAD.format(source=corpus.help) + table(shared)]
    for name, command in every.items():
        reads = command.params[0].name == "corpus"
        own = [one for one in command.params if not (reads and one.name in {"corpus", *CORPUS_OPTIONS})]
        usage = " ".join([name, *(one.metavar for one in command.params if one.param_type_name == "argument")])
        parts.append(f"## `{usage}`\n\n{command.help}\n" + f"\n{table(own)}" * bool(own))
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(page(), encoding="utf-8")
