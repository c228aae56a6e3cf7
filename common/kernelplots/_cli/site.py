"""`kernelplots site`."""

from collections.abc import Sequence
from pathlib import Path

import click

from .._collections import unique
from .._files import FIGURE_FORMAT
from .._git.repository import SHALLOW_ADVICE, Repository
from .._style import set_style
from .._wording.text import plural, printable
from .look import Look, look_options
from .progress import progress_bar


@click.command()
@click.argument(
    "folders", nargs=-1, metavar="[DIR]...", type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the site here.",
)
@look_options
def site(folders: Sequence[Path], out: Path, look: Look) -> int:
    """Write the gallery as static HTML, which opens from disk or from any web server.

    Each DIR is an experiment or holds some. The default is the current folder. Here --title names
    the site, and --format and --theme are those of the downloads.

    \b
    Examples:
      kernelplots site --out site
      kernelplots site matmul_swizzle --out site --title "Matmul results"
    """
    from .._experiments.experiment import find_experiments, readable_data
    from .._experiments.gallery import readme_title
    from .._experiments.site.pages import INDEX, make_site
    from .._outputs import SITE_RECORD, OutputFolder
    from . import output

    folders = folders or [Path()]
    experiments = find_experiments(folders)
    set_style(look.style_for(readable_data(experiments))._replace(title=None))
    title = look.title or readme_title(
        experiments[0].resolve().parent if experiments else folders[0]
    )
    formats = (FIGURE_FORMAT, "svg") if look.formats == (FIGURE_FORMAT,) else look.formats

    with progress_bar("Drawing") as progress:
        made = make_site(experiments, title, formats, progress)
    output.warn(made.warnings)
    repository = Repository.around(folders[0])
    if repository and repository.is_shallow():
        output.warn([f"The site's histories are cut short or missing. {SHALLOW_ADVICE}"])
    for error in unique(made.errors):
        click.echo(f"Error: {printable(error)}", err=True)

    # With nothing to show, an earlier site is better than an empty one.
    if made.figures or not made.errors:
        OutputFolder(out, SITE_RECORD).replace(made.files)
        click.echo(f"Wrote {plural(made.figures, 'figure')}. Open {printable(out / INDEX)}")
    return 2 if made.errors else 0
