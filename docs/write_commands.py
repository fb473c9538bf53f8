"""Write commands.md from the commands themselves: python docs/write_commands.py"""

from collections import Counter
from pathlib import Path

import typer

from asc.commands.app import CORPUS_OPTIONS, JOBS, app

HEAD = """# Commands

`asc COMMAND --help` says the same as this page, which `python docs/write_commands.py` writes from the code.

| Job | Commands |
|---|---|
{jobs}

## Common options

CORPUS is {source}
Every command that takes one also takes these options.

{reading}
These mean the same in each command that lists them as common options.

{common}"""
# An option that so many commands have, with one meaning, is explained once.
COMMON_FROM = 3


def commands(group, words=("asc",)):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def row(one):
    names = [*one.opts, *one.secondary_opts] if one.param_type_name == "option" else []
    default = "" if one.default is None or one.default in ("", False, True) else f" By default `{one.default}`."
    required = " Required." * bool(one.required and names)
    cells = f"`{' '.join(filter(None, [', '.join(names), one.metavar]))}`", f"{one.help}{default}{required}"
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(rows):
    return "\n".join(["| Argument or option | Meaning |", "|---|---|", *rows]) + "\n"


def own_parameters(command):
    reads = command.params[0].name == "corpus"
    return [one for one in command.params if not (reads and one.name in {"corpus", *CORPUS_OPTIONS})]


def common_rows(every):
    """Return the row of each option that many commands share. Of two meanings, the commoner has it."""
    options = (one for command in every for one in own_parameters(command) if one.param_type_name == "option")
    rows = {}
    for (name, text), count in Counter((one.opts[0], row(one)) for one in options).most_common():
        if count >= COMMON_FROM:
            rows.setdefault(name, text)
    return sorted(rows.values())


def section(name, command, common):
    usage = " ".join([name, *(one.metavar for one in command.params if one.param_type_name == "argument")])
    parts = [f"### `{usage}`\n", f"{command.help}\n"]
    if rows := [row(one) for one in own_parameters(command) if row(one) not in common]:
        parts.append(table(rows))
    if names := [f"`{one.opts[0]}`" for one in own_parameters(command) if row(one) in common]:
        parts.append(f"Common options: {', '.join(names)}.\n")
    return "\n".join(parts)


def contents_row(job):
    names = ", ".join(f"`{name}`" for name in JOBS[job].split())
    return f"| [{job}](#{job.lower().replace(' ', '-')}) | {names} |"


def page():
    every = dict(commands(typer.main.get_command(app)))
    corpus, *reading = (one for one in every["asc info"].params if one.name in {"corpus", *CORPUS_OPTIONS})
    common = common_rows(every.values())
    jobs = "\n".join(map(contents_row, JOBS))
    parts = [HEAD.format(jobs=jobs, source=corpus.help, reading=table(map(row, reading)), common=table(common))]
    for job, words in JOBS.items():
        parts.append(f"## {job}\n")
        for word in words.split():
            parts += [section(name, command, common) for name, command in every.items() if name.split()[1] == word]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(page(), encoding="utf-8")
