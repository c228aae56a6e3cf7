"""Generated benchmark tables, with column names that invite a wrong guess, in every layout."""

import random
from dataclasses import dataclass
from itertools import product

#: Real dimensions whose names sound like a trial, a result, a unit or bookkeeping.
HOSTILE_NAMES = [
    *("sparsity", "ratio", "rank", "id", "index", "idx", "count", "n_iter", "iters", "repeat"),
    *("run", "seed", "vs", "VS", "min", "max", "mean", "std", "error", "speedup", "gain", "scale"),
    *("level", "depth", "topk", "step", "sample", "samples", "version", "group", "order", "p"),
    *("stride", "width", "s", "ms", "b", "tol", "delta", "percent", "date", "host", "warmup"),
]
DIMENSION_VALUES = [
    ("128", "512", "2048"),
    ("1", "4", "16"),
    ("0.25", "0.5", "0.75"),
    ("12.5%", "25%", "50%"),
    ("2.1", "2.10", "2.11"),
    ("fp16", "bf16", "fp8"),
    ("small", "medium", "large"),
]
#: A header, and whether higher is better.
METRICS = [
    ("time_us", False),
    ("latency (ms)", False),
    ("GB/s", True),
    ("throughput_tok_s", True),
    ("TFLOPS", True),
]
LAYOUTS = ["long", "wide", "melted", "two files"]
SYNTAXES = ["csv", "tsv", "markdown"]
SIDES = ("base", "new")


@dataclass
class Benchmark:
    names: list[str]
    metric: str
    higher_is_better: bool
    layout: str
    syntax: str
    #: By shape and side. The two sides start out equal.
    values: dict[tuple[tuple[str, ...], str], float]

    @property
    def shapes(self):
        return list(dict.fromkeys(shape for shape, _ in self.values))

    def write(self, write):
        """Returns the arguments for `compare`."""
        if self.layout == "two files":
            return [write(self._text(self._one_side(side)), f"{side}.txt") for side in SIDES]
        rows = {"long": self._long, "wide": self._wide, "melted": self._melted}[self.layout]()
        return [write(self._text(rows), "both.txt"), "--baseline", "base", "--candidate", "new"]

    def _cell(self, shape, side):
        value = self.values.get((shape, side))
        return "" if value is None else f"{value:.3f}"

    def _one_side(self, wanted):
        rows = [[*shape, self._cell(shape, side)] for shape, side in self.values if side == wanted]
        return [[*self.names, self.metric], *rows]

    def _long(self):
        rows = [[*shape, side, self._cell(shape, side)] for shape, side in self.values]
        return [[*self.names, "impl", self.metric], *rows]

    def _melted(self):
        rows = [[*shape, side, self.metric, self._cell(shape, side)] for shape, side in self.values]
        return [[*self.names, "impl", "metric", "value"], *rows]

    def _wide(self):
        rows = [[*shape, *(self._cell(shape, side) for side in SIDES)] for shape in self.shapes]
        return [[*self.names, *(f"{side} {self.metric}" for side in SIDES)], *rows]

    def _text(self, rows):
        header, *body = rows
        if self.syntax == "markdown":
            lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)]
        else:
            lines = map(("," if self.syntax == "csv" else "\t").join, rows)
        return "\n".join(lines) + "\n"


def benchmark(seed):
    rng = random.Random(seed)
    names = rng.sample(HOSTILE_NAMES, 2)
    while names[0].casefold() == names[1].casefold():
        names = rng.sample(HOSTILE_NAMES, 2)

    # Each step along a dimension is about three times the work.
    values = {}
    rows, columns = rng.choices(DIMENSION_VALUES, k=2)
    for (row, first), (column, second) in product(enumerate(rows), enumerate(columns)):
        value = rng.uniform(50, 60) * 3 ** (row + column)
        values |= {((first, second), side): value for side in SIDES}
    return Benchmark(names, *rng.choice(METRICS), rng.choice(LAYOUTS), rng.choice(SYNTAXES), values)
