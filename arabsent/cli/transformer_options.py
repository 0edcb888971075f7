"""What the commands of the `transformers` extra share."""

import click

from arabsent.cli.options import together
from arabsent.neural import check_transformers
from arabsent.neural.languages import LANGUAGES


class NeedsTransformers(click.Command):
    """A command that names its missing extra before any other complaint."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and not set(args) & set(ctx.help_option_names):
            check_transformers()
        return super().parse_args(ctx, args)


class GroupNeedsTransformers(NeedsTransformers, click.Group):
    """The same, for a command with subcommands."""


# What sets up a `Translator`, but for its model.
translation = together(
    click.option(
        "--from",
        "source",
        required=True,
        metavar="LANGUAGE",
        help=f"The language to read: {', '.join(LANGUAGES)}, or a code of the model's.",
    ),
    click.option(
        "--to", "target", required=True, metavar="LANGUAGE", help="The language to write."
    ),
    click.option(
        "--beams",
        type=click.IntRange(1, 64),
        default=4,
        show_default=True,
        help="The width of the beam search; 1 is fastest.",
    ),
    click.option("--device", metavar="NAME", help="cpu, cuda or mps.  [default: the fastest]"),
)
