"""The `bucketscope` command: its subcommands, and how each kind of error ends it."""

import atexit
import difflib
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import cast

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

from bucketscope.apps.cli import experiments, export, queries, serve
from bucketscope.apps.cli.output import say
from bucketscope.engine.errors import Error, ImpossibleEvidence, InputError, TooLarge, suggestion

# The first kind that fits decides.
EXIT_CODES = {CycloptsError: 2, InputError: 2, ImpossibleEvidence: 3, TooLarge: 4, Error: 1}
INTERRUPTED, PIPE_CLOSED = 130, 141

_OBJECTS_PER_COLLECTION = 200_000

app = App(
    name="bucketscope",
    help="Inference in graphical models with determinism. Without a command, it opens the app on localhost."
    "\n\nExample: bucketscope insurance -e ThisCarCost=Million",
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
)
COMMANDS = (
    queries.infer,
    queries.plan,
    queries.compare,
    export.export,
    experiments.sweep,
    experiments.experiment,
    serve.classroom,
)
for command in COMMANDS:
    app.command(command)
app.default(serve.serve)


def main(tokens: Sequence[str] | None = None) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain(f"warning: {message}")
            command, bound, _ = app.parse_args(tokens, print_error=False, exit_on_error=False)
            if tokens is None:
                _own_the_process(is_server=command in (serve.serve, serve.classroom))
            command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except UnusedCliTokensError as error:
        _complain(_stray(error.unused_tokens or [], (tokens or sys.argv[1:])[0]))
        return EXIT_CODES[CycloptsError]
    except (CycloptsError, Error) as error:
        _complain(str(error))
        return next(code for kind, code in EXIT_CODES.items() if isinstance(error, kind))
    except KeyboardInterrupt:
        _complain("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would fail again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return 0


def _own_the_process(is_server: bool) -> None:
    # On Windows, output sent to a file has no ≈, nor most of the world's letters.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    if not is_server:  # a third of a short command would go on seeking garbage among the libraries' objects
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        atexit.register(gc.freeze)


def _stray(words: list[str], first: str) -> str:
    """A mistyped command is taken for a model, which leaves the real model over."""
    names = [command.__name__ for command in COMMANDS]
    if first not in names and difflib.get_close_matches(first, names):
        return f"There is no command {first!r}.{suggestion(first, names)}"
    return (
        f"{words[0]!r} needs an option before it: -e for an observation or an evidence file, or see --help."
    )


def _complain(message: str) -> None:
    say(f"bucketscope: {' '.join(message.splitlines())}", error=True)
