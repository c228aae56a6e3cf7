"""Draw figures, in worker processes where that pays. Workers return bytes, and never write a file."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import NamedTuple

from .._charts.canvas.export import render_figure
from .._errors import InputError
from .._model.row import devices_of
from .._report.markdown import render_markdown as markdown
from .._report.summary import summary_blocks
from .experiment import Experiment


class Job(NamedTuple):
    folder: Path
    name: str
    slots: Mapping[str, int]
    pixels: bool


class Drawn(NamedTuple):
    png: bytes
    text: str
    devices: list[str]


#: Forked workers inherit these with their data; spawned ones load what they need.
_experiments: dict[Path, Experiment] = {}


def draw_all(
    jobs: Sequence[Job], experiments: Mapping[Path, Experiment], workers: int
) -> Iterator[tuple[Job, Drawn | InputError]]:
    _experiments.clear()
    _experiments.update(experiments)
    if min(workers, len(jobs)) < 2:
        yield from ((job, _draw(job)) for job in jobs)
        return
    gc.collect(0)
    # Forking pays for the imports once. It is safe only on Linux.
    method = multiprocessing.get_start_method(allow_none=True) or (
        "fork" if sys.platform == "linux" else "spawn"
    )
    pool = ProcessPoolExecutor(
        min(workers, len(jobs)), multiprocessing.get_context(method), _start_worker
    )
    try:
        futures = {pool.submit(_draw, job): job for job in jobs}
        for future in as_completed(futures):
            yield futures[future], future.result()
    except BrokenProcessPool:
        cause = "A drawing process was killed, perhaps for lack of memory, and the remaining figures are unchanged."
        raise InputError(f"{cause} Build again, with --jobs 1 if it recurs.") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _draw(job: Job) -> Drawn | InputError:
    try:
        if job.folder not in _experiments:
            _experiments[job.folder] = Experiment(job.folder)
        experiment = _experiments[job.folder]
        figure = experiment.figures[job.name]
        inputs = [experiment.data(source) for source in figure.sources]
        with experiment.running():
            png, shown = render_figure(
                lambda: figure.function(*inputs), list(job.slots), pixels=job.pixels
            )
        rows = [row for data in [one.data for one in shown] or inputs for row in data.rows]
        return Drawn(png, markdown(summary_blocks(shown)).strip(), devices_of(rows))
    except InputError as error:
        return error
    finally:
        gc.collect(0)  # A figure is a web of cycles that holds megabytes of pixels.
