"""Draw figures, in worker processes where that pays. Workers return bytes, and write no file."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .._analysis.history.history import History
from .._charts.canvas.export import render_figure
from .._charts.plotted import merge_panels, rows_in
from .._errors import InputError
from .._model.row import devices_of
from .._report.history import history_headline
from .._report.html import render_html
from .._report.markdown import render_markdown
from .._report.summary import finding_of, summary_blocks
from .._report.values import every_case_tables
from .._report.web_figure import WebFigure, draw_for_web
from .._style import Style, using_style
from .experiment import Experiment


class Job(NamedTuple):
    folder: Path
    #: Of the figure.
    name: str
    impl_order: Sequence[str]
    #: Empty where only the text is wanted.
    formats: Sequence[str]
    #: What the command line declares.
    style: Style
    is_for_web: bool = False


class Drawn(NamedTuple):
    #: By format.
    images: dict[str, bytes]
    #: The Markdown under the figure.
    text: str
    devices: list[str]
    warnings: list[str]
    title: str
    finding: str
    #: For the web: its pictures, the text under it, and the headline of a history that it shows.
    web: WebFigure | None = None
    html: str = ""
    history_headline: str = ""


#: Forked workers inherit these with their data; spawned ones load what they need.
_experiments: dict[Path, Experiment] = {}


def run_jobs(
    jobs: Sequence[Job], experiments: Iterable[Experiment], workers: int
) -> Iterator[tuple[Job, Drawn | InputError]]:
    """Each job with its result, as soon as that is ready."""
    _experiments.clear()
    _experiments.update({experiment.folder: experiment for experiment in experiments})

    workers = min(workers, len(jobs))
    if workers > 1:
        yield from _run_in_pool(jobs, workers)
    else:
        for job in jobs:
            yield job, _run_job(job)


def _run_in_pool(jobs: Sequence[Job], workers: int) -> Iterator[tuple[Job, Drawn | InputError]]:
    # Otherwise each worker's first collection would walk, and so copy, all that it inherits.
    gc.freeze()

    # Forking pays for the imports once. It is safe only on Linux.
    default_method = "fork" if sys.platform == "linux" else "spawn"
    method = multiprocessing.get_start_method(allow_none=True) or default_method
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker)
    try:
        futures = {pool.submit(_run_job, job): job for job in jobs}
        for future in as_completed(futures):
            yield futures[future], future.result()
    except BrokenProcessPool:
        raise InputError(
            "A drawing process was killed, perhaps for lack of memory, and the remaining figures "
            "are unchanged. Build again, with --jobs 1 if it recurs."
        ) from None
    except BaseException:
        # Shutting down would wait for the figures that are being drawn.
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _start_worker() -> None:
    # The parent handles an interruption for everyone.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _run_job(job: Job) -> Drawn | InputError:
    try:
        if job.folder not in _experiments:
            _experiments[job.folder] = Experiment(job.folder)
        return draw_job(job, _experiments[job.folder])
    except InputError as error:
        return error
    finally:
        gc.collect(0)  # A figure is a web of cycles that holds megabytes of pixels.


def draw_job(job: Job, experiment: Experiment) -> Drawn:
    figure = experiment.figures[job.name]
    inputs = [experiment.data(source) for source in figure.sources]
    request = partial(figure.function, *inputs), job.formats, job.impl_order, experiment.kernel

    # What the function declares holds for its text too, and for no other figure.
    with using_style(job.style), experiment.styled():
        web = None
        with experiment.running():
            if job.is_for_web and job.formats:
                rendered, web = draw_for_web(*request)
            else:
                rendered = render_figure(*request)
        blocks = summary_blocks(rendered.plotted)

        # A figure in plain matplotlib says nothing of what it drew, so its inputs name the device.
        devices = devices_of(rows_in([panel.data for panel in rendered.plotted] or inputs))
        text = render_markdown(blocks).strip()
        drawn = Drawn(
            rendered.images,
            text,
            list(devices),
            rendered.warnings,
            rendered.title,
            finding_of(rendered, blocks),
            web,
        )
        if not job.is_for_web:
            return drawn

        wholes = [whole.data for whole in merge_panels(rendered.plotted)]
        headlines = (history_headline(data) for data in wholes if isinstance(data, History))
        html = render_html([*blocks, *every_case_tables(rendered.plotted)])
        return drawn._replace(html=html, history_headline=next(headlines, ""))
