"""Check and time implementations over a list of shapes."""

import random
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import product
from pathlib import Path

from .._errors import InputError
from .._files import meta_path, require_writable
from .._wording.text import plural, shape_label
from .peaks import measure_peaks
from .progress import Progress
from .record import record
from .rows import CsvRow, case_of, failed_row, shape_rows
from .sampling import InputsTooLarge, Method, Sampled, is_out_of_memory, sample_variants
from .staging import run_number
from .timers import EventTimer, Timer, WallTimer
from .variant import Variant

MIN_SAMPLES = 20


def measure(
    path: str | Path,
    variants: Callable[..., Iterable[Variant]],
    shapes: Iterable[Mapping[str, object]],
    *,
    samples: int = 25,
    warmup: int = 5,
    timer: Timer | None = None,
    memory: bool = False,
    peaks: bool = False,
) -> None:
    """Check and time implementations over shapes, and write the results once all are done.

    One call is one run. For several, start the script with `kernelplots bench`.

    Args:
        path: The CSV to write, gzipped if it ends in `.gz`. Its `.meta.json` goes beside it.
        variants: Called as `variants(**shape)`, it gives the implementations to compare. It is
            called again after a wrong one, which may have spoiled the inputs.
        shapes: The dimensions of each case.
        samples: Timed rounds, at least 20. Each runs every variant once, in a new order.
        warmup: Rounds before those, which are not recorded.
        timer: The clock. Default: `EventTimer()`.
        memory: Whether to record the most that each call allocates, as a metric.
        peaks: Whether to record the accelerator's peak bandwidth and FP16 throughput.

    Example:
        >>> def variants(N):
        ...     x = np.ones(N)
        ...     return [kp.Variant("product", lambda: x * x, x**2, tolerance=1e-6)]
        >>> kp.measure("square.csv", variants, [{"N": 256}], timer=kp.WallTimer())
    """
    if samples < MIN_SAMPLES:
        raise InputError(
            f"{samples} samples are too few for a verdict to rely on. "
            f"Ask for {MIN_SAMPLES} or more."
        )
    if warmup < 0:
        raise InputError(f"warmup={warmup} is not a number of rounds. Give 0 or more.")
    require_writable(Path(path))
    require_writable(meta_path(Path(path)))
    timer = timer or EventTimer()
    peak_bytes = getattr(timer, "peak_bytes", None) if memory else None
    if memory and not peak_bytes:
        raise InputError(
            f"{type(timer).__name__} cannot count memory. "
            "Give it a peak_bytes(run) method, or leave out memory=True."
        )
    if peaks and isinstance(timer, WallTimer):
        raise InputError("peaks=True measures an accelerator. Leave it out with a WallTimer.")

    # Each run has an order of its own, and the same one whenever it is repeated.
    method = Method(timer, samples, warmup, peak_bytes, random.Random(run_number()))
    rows = _measure_shapes(Path(path), variants, list(shapes), method)

    setup = {**timer.describe(), "warmup": plural(warmup, "round")}
    if peaks:
        setup |= measure_peaks()
    record(path, rows, setup)


def _measure_shapes(
    path: Path,
    variants: Callable[..., Iterable[Variant]],
    shapes: list[Mapping[str, object]],
    method: Method,
) -> list[CsvRow]:
    progress = Progress(path.name, len(shapes))
    rows: list[CsvRow] = []
    identities: dict[object, CsvRow] = {}
    too_large = []
    for shape in shapes:
        try:
            sampled = sample_variants(partial(_prepare, variants, shape), method)
        except InputsTooLarge:
            too_large.append(shape)
            progress.say(f"the inputs of {shape_label(shape)} do not fit in memory")
        else:
            identities |= {each.variant.identity: case_of(each.variant) for each in sampled}
            rows += shape_rows(shape, sampled)
            _announce_failures(shape, sampled, progress)
            # The next shape's inputs need the room.
            del sampled
        progress.advance()

    # Only the other shapes can tell which variants these would have had.
    for shape, identity in product(too_large, identities.values()):
        rows.append(failed_row({**shape, **identity}, "out of memory for the inputs"))

    if (rows or too_large) and not any(row["time_us"] for row in rows):
        cause = rows[0]["status"] if rows else "out of memory"
        raise InputError(f"{path}: no variant ran ({cause}), so nothing is written. Fix that.")
    return rows


def _prepare(
    variants: Callable[..., Iterable[Variant]], shape: Mapping[str, object]
) -> list[Variant]:
    """Any error but a lack of memory is a fault of the script, and not of a kernel."""
    try:
        prepared = list(variants(**shape))
    except Exception as error:
        if is_out_of_memory(error):
            raise InputsTooLarge from None
        raise

    if len({variant.identity for variant in prepared}) < len(prepared):
        raise InputError(
            f"Two variants of {dict(shape)} have the same name and settings. Rename one."
        )
    return prepared


def _announce_failures(
    shape: Mapping[str, object], sampled: list[Sampled], progress: Progress
) -> None:
    for each in sampled:
        place = shape_label({**shape, **each.variant.settings})
        if each.failure:
            progress.say(f"{each.variant.name} failed at {place}: {each.failure}")
        elif each.check.is_wrong:
            reason = each.check.status.removeprefix("wrong: ") or "it is beyond its tolerance"
            progress.say(f"{each.variant.name} is wrong at {place}: {reason}")
