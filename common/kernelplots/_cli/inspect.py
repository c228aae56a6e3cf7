"""`kernelplots inspect`."""

from typing import Any

import click

from . import options


@click.command()
@click.argument("file")
@options.role_options
def inspect(file: str, **roles: Any) -> None:
    """Show how a results file is understood.

    Lists its format, implementations, dimensions, metrics and the role of every column. The
    options correct a role, here and in the other commands.

    \b
    Examples:
      kernelplots inspect results.csv
      kernelplots inspect results.csv --impl stage --ignore host --unit ms
    """
    from .._readers.read import examine
    from .._report.inspection import inspection_blocks
    from . import output

    reading = examine(file, options.roles_from(roles))
    output.show(inspection_blocks(reading), max_rows=500)
