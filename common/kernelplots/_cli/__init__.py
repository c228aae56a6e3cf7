"""The command line, and the only code that prints.

Commands import what they need when they run, so that `--help` and an idle build load no numpy.
"""

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Sequence

import click

from .._errors import InputError, describe_failure
from .._wording.text import printable
from .analyses import accuracy, masks, rank, roofline, tune
from .compare import compare
from .experiments import build, init, new, report, site
from .history import history
from .inspect import inspect
from .measuring import bench, bisect
from .profiles import breakdown, counters, timeline


@click.group(
    commands=[
        compare,
        rank,
        tune,
        roofline,
        history,
        breakdown,
        timeline,
        counters,
        accuracy,
        masks,
        inspect,
        init,
        new,
        build,
        report,
        site,
        bench,
        bisect,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="kernelplots")
def kernelplots() -> None:
    """Turn kernel benchmark results into the figures and text of a pull request.

    Exit status: 0 for success, 1 for a failed gate or check, 2 for bad input.

    \b
    Examples:
      kernelplots compare results.csv --baseline torch --candidate mine
      kernelplots compare before.csv after.csv --out report
      kernelplots breakdown trace.json.gz
      kernelplots new my_kernel results.csv && kernelplots build my_kernel
    """


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    try:
        return int(kernelplots.main(arguments, "kernelplots", standalone_mode=False) or 0)
    except click.Abort:
        click.echo("Interrupted. No file was left half written.", err=True)
        return 130
    except click.ClickException as error:
        error.show()
        if isinstance(error, click.NoSuchOption) and error.option_name == "--save":
            click.echo("To keep how a file is read, use `kernelplots inspect --save`.", err=True)
    except InputError as error:
        _show_error(str(error))
        for line in getattr(error, "log", ()):
            click.echo(f"  {printable(line)}", err=True)
    except OSError as error:
        _show_error(describe_failure(error))
    except MemoryError:
        _show_error("There is not enough memory. Give fewer or smaller files, or allow more.")
    return 2


def _show_error(message: str) -> None:
    click.echo(f"Error: {printable(message)}", err=True)


def main(arguments: Sequence[str] | None = None) -> None:
    # No matrices are multiplied here, and a BLAS thread for every core slows numpy's import.
    # A user's benchmark, though, must get the environment as it was.
    if list(arguments or sys.argv[1:])[:1] not in (["bench"], ["bisect"]):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects live until the end, so collections would only walk them again and again.
    # Drawing runs its own.
    gc.disable()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a redirected report in its code page.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")

    try:
        status = run(arguments)
    except Exception as error:
        # Python would exit with 1, which a pipeline takes for a regression.
        place = traceback.extract_tb(error.__traceback__)[-1]
        _show_error(
            f"kernelplots failed ({type(error).__name__}: {error}, in {place.name}). "
            "Please report it, with the input."
        )
        status = 2
    gc.freeze()  # Spares the interpreter a last walk through them on its way out.
    sys.exit(status)
