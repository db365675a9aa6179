"""The `mlref` command."""

import atexit
import gc
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

import typer

from mlref.cli.terminal import complain, use_utf8
from mlref.data.identifiers import IdentifierWarning
from mlref.errors import InputError

COMMANDS = {
    "fit": "mlref.cli.fit:fit",
    "predict": "mlref.cli.predict:predict",
    "export": "mlref.cli.export:export",
    "compare": "mlref.cli.compare:compare",
    "meta": "mlref.cli.meta:app",
    "network": "mlref.cli.network:app",
    "methods": "mlref.cli.catalogue:list_methods",
    "datasets": "mlref.cli.sources:list_datasets",
    "course": "mlref.cli.course:app",
}
"""Each is a function, or a `Typer` of subcommands. Only the one that is run is imported."""


def make_app(words: Sequence[str]) -> typer.Typer:
    """The command line, with the command that its `words` begin with, or else with them all."""
    app = typer.Typer(
        help="Classical classification that shows its working. Start with: mlref fit weather",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=lambda: None,  # keeps a lone command's name
    )
    for name in COMMANDS.keys() & words[:1] or COMMANDS:
        command = resolve_name(COMMANDS[name])
        if name == "fit":
            command = resolve_name("mlref.cli.fit:with_parameters")(words)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, no_args_is_help=name not in ("methods", "datasets"))(command)
    return app


def main() -> None:
    """Run a command. A mistake in its input ends it with one message and status 1."""
    atexit.register(gc.freeze)  # or Python's last search for garbage takes a tenth of a second
    use_utf8()
    warnings.simplefilter("ignore", IdentifierWarning)  # the notes on reading say it
    try:
        command = typer.main.get_command(make_app(sys.argv[1:]))
        _refuse_repeats(command, sys.argv[1:])
        command(prog_name="mlref")
    except InputError as error:
        complain(str(error))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        complain("There is not enough memory. Take a sample of the rows, or limit --max-depth.")
    sys.exit(1)


def _refuse_repeats(command: Any, words: list[str]) -> None:
    """Of an option that takes one value and is given two, the parser would drop the first."""
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    given = Counter(word.partition("=")[0] for word in words if word.startswith("--"))
    for option in command.params:
        is_single = not (option.multiple or getattr(option, "is_flag", True))
        if is_single and given[option.opts[0]] > 1:
            raise InputError(f"{option.opts[0]} takes one value, but is given twice. Keep one.")
