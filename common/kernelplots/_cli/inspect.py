"""`kernelplots inspect`."""

from pathlib import Path
from typing import Any

import click

from .._errors import InputError
from . import options


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
@click.option(
    "--save", is_flag=True, help="Write the roles to kernelplots.toml, for every later command."
)
@options.role_options
def inspect(file: str, as_json: bool, save: bool, **roles: Any) -> None:
    """Show how a results file is understood.

    Lists its format, implementations, dimensions, metrics and the role of every column, with the
    reason and any doubts. The options correct a role, here and in the other commands.

    \b
    Examples:
      kernelplots inspect results.csv
      kernelplots inspect results.csv --impl stage --ignore host --unit ms
      kernelplots inspect results.csv --dim repeat --save
    """
    from .._readers.lasting import lasting_roles
    from .._readers.read import examine
    from .._report.inspection import inspection_blocks, inspection_json
    from .._saved_roles import save_roles
    from . import output
    from .terminal import print_blocks

    if save and file == "-":
        raise InputError("Roles are saved for a file by its name. Save the input to a file first.")
    reading = examine(file, options.roles_from(roles))
    if save:
        output.list_written([save_roles(Path(file), lasting_roles(reading))])
    if as_json:
        output.show_json(inspection_json(reading))
    else:
        print_blocks(inspection_blocks(reading), 500)
