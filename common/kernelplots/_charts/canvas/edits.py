"""Keep a chart whole after the user's own matplotlib calls, which tell us nothing of themselves."""

from collections.abc import Callable

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase


class _Upkeep(Artist):
    """Draws nothing. It comes before all else on its Axes, so it can still put things right."""

    zorder = -1e9

    def __init__(self) -> None:
        super().__init__()
        self.tasks: dict[object, Callable[[], None]] = {}
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        self.run()

    def run(self) -> None:
        for task in self.tasks.values():
            task()


def before_each_draw(ax: Axes, subject: object, task: Callable[[], None]) -> None:
    """It takes the place of any earlier task for the same subject."""
    upkeep = next((artist for artist in ax.artists if isinstance(artist, _Upkeep)), None)
    if upkeep is None:
        upkeep = _Upkeep()
        ax.add_artist(upkeep)
    upkeep.tasks[subject] = task


def follow_edits(ax: Axes) -> None:
    """For a layout, which is worked out before anything is drawn."""
    for artist in ax.artists:
        if isinstance(artist, _Upkeep):
            artist.run()
