"""The command line: one thin module a command, loaded when it is asked for."""

import errno
from importlib import import_module
from typing import Any

import click

from arabsent import __version__
from arabsent.cli.console import console, in_flags, printed_notes
from arabsent.errors import ArabsentError, MissingExtraError

# In the order of `--help`: the everyday commands first.
COMMANDS = (
    "predict", "train", "evaluate", "threshold", "report", "topics", "aspects", "normalize",
    "transliterate", "serve", "benchmark", "datasets", "clean", "sample", "agreement", "localize",
    "translator", "distill",
)  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command = import_module(f"{__name__}.{cmd_name}").command
        command.name = cmd_name
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        with console():
            return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        def word(message: object) -> str:
            return in_flags(message, self.get_command(ctx, str(ctx.invoked_subcommand)) or self)

        try:
            with printed_notes(word):
                return super().invoke(ctx)
        except (ArabsentError, MissingExtraError) as error:
            raise click.ClickException(word(error)) from error
        except MemoryError as error:
            raise click.ClickException("There is not enough memory for this.") from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends a closed pipe quietly.
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="arabsent")
def main() -> None:
    """Sentiment and hate-speech analysis for dialectal Arabic and Arabizi."""
