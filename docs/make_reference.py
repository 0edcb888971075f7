"""Write the reference pages from `--help` and the docstrings: `python -m docs.make_reference`."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import arabsent
from arabsent.cli import main

_CONTRACT = {"export_state", "from_state", "adopt", "get_feature_names_out"}


def commands(
    command: click.Command = main, name: str = "arabsent", parent: click.Context | None = None
) -> Iterator[tuple[str, click.Context]]:
    """Every command and subcommand, with its full name."""
    context = click.Context(command, parent, name.split()[-1], terminal_width=100)
    yield name, context
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}", context)


def command_page() -> str:
    parts = [
        "# Commands",
        "Each command's `--help`. `python -m docs.make_reference` writes this page.",
    ]
    for name, context in commands():
        parts += [f"## {name}", f"```text\n{context.get_help()}\n```"]
    return "\n\n".join(parts) + "\n"


def python_page() -> str:
    parts = [
        "# Python reference",
        "The names that `import arabsent` gives. `python -m docs.make_reference` writes this page.",
    ]
    for name in arabsent.__all__:
        item = getattr(arabsent, name)
        parts += [f"## {name}", f"```text\n{name}{_arguments(item)}\n\n{inspect.getdoc(item)}\n```"]
        methods = [
            f"| `{method}{_arguments(function)}` | {inspect.getdoc(function).splitlines()[0]} |"
            for method, function in inspect.getmembers(item, inspect.isfunction)
            if _is_documented(method, function)
        ]
        if methods:
            parts.append("\n".join(["| Method | What it does |", "|---|---|", *methods]))
    return "\n\n".join(parts) + "\n"


def _is_documented(name: str, function: Any) -> bool:
    is_ours = function.__module__.startswith("arabsent") and function.__doc__
    return bool(is_ours and not name.startswith("_") and name not in _CONTRACT)


def _arguments(item: Any) -> str:
    if inspect.isclass(item) and issubclass(item, Exception):
        return ""
    signature = inspect.signature(item)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    written = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    for options in (arabsent.Reading, arabsent.LabelRules):
        written = written.replace(repr(options()), f"{options.__name__}()")
    return written


PAGES = {"commands.md": command_page, "python.md": python_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (Path(__file__).parent / file).write_text(page(), "utf-8", newline="\n")
