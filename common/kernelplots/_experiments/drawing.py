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

from .._charts.canvas.export import render_figure
from .._charts.plotted import rows_in
from .._errors import InputError
from .._model.row import devices_of
from .._report.markdown import render_markdown
from .._report.summary import summary_blocks
from .experiment import Experiment


class Job(NamedTuple):
    folder: Path
    #: Of the figure.
    name: str
    impl_order: Sequence[str]
    #: False where only the text is wanted.
    pixels: bool


class Drawn(NamedTuple):
    image: bytes
    #: The Markdown under the figure.
    text: str
    devices: list[str]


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
    gc.collect(0)  # Once here, rather than again in each worker.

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
        return _draw(job)
    except InputError as error:
        return error
    finally:
        gc.collect(0)  # A figure is a web of cycles that holds megabytes of pixels.


def _draw(job: Job) -> Drawn:
    if job.folder not in _experiments:
        _experiments[job.folder] = Experiment(job.folder)
    experiment = _experiments[job.folder]
    figure = experiment.figures[job.name]

    inputs = [experiment.data(source) for source in figure.sources]
    with experiment.running():
        draw = partial(figure.function, *inputs)
        image, plotted = render_figure(draw, job.impl_order, pixels=job.pixels)

    # A figure in plain matplotlib says nothing of what it drew, so its inputs name the device.
    rows = rows_in([panel.data for panel in plotted] or inputs)
    text = render_markdown(summary_blocks(plotted)).strip()
    return Drawn(image, text, list(devices_of(rows)))
