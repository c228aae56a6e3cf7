"""Two sides take turns, each time in a fresh process."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from .._analysis.compare import compare
from .._analysis.comparison import Comparison
from .._analysis.paired import MIN_PAIRED_RUNS
from .._collections import unique
from .._errors import InputError
from .._files import write_files
from .._git.repository import Repository
from .._model.enums import Verdict
from .._model.tally import LeftOut, Tally
from .._wording.text import plural, rough_time
from .harness import Harness
from .runs_file import RUNS_FILE, SideRun, read_runs, runs_files
from .sides import Side, cache_folder, commit_side, working_side
from .stopping import FIRST_LOOK, are_settled, next_look

_MIN_RUNS = 2
_SECONDS_BETWEEN_LINES = 10
_UNREAD = (LeftOut.UNKNOWN_UNIT, LeftOut.UNREAD_TABLE)


@dataclass(frozen=True, kw_only=True)
class Duel:
    """How two sides are measured and compared."""

    repository: Repository
    harness: Harness
    minutes: float
    #: A fixed number, in place of the rule for stopping.
    runs: int | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    metric: str | None = None
    threshold: float | None = None
    tolerance: float | None = None
    #: Takes each line of progress.
    say: Callable[[str], None] = lambda _: None
    #: The finished runs of the latest pair of sides, as files by their names.
    files: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 < self.minutes < float("inf"):
            raise InputError(f"{self.minutes} is not a number of minutes. Give more than 0.")

    def against_base(self, revision: str) -> tuple[Comparison, int]:
        """The working tree against a revision, and the number of runs that it took."""
        base = self.built(self.repository.base_commit(revision), "base")
        self.say("Preparing the working tree")
        head = working_side(self.repository)
        self.harness.prepare(head)
        return self.fight(base, head, lambda comparison: are_settled(comparison.rows))

    def built(self, commit: str, role: str) -> Side:
        side = commit_side(self.repository, commit, role, self.harness.build)
        if not side.is_built:
            self.say(f"Preparing {side.name}")
        self.harness.prepare(side)
        return side

    def fight(
        self, base: Side, head: Side, is_settled: Callable[[Comparison], bool]
    ) -> tuple[Comparison, int]:
        stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
        kept_in = cache_folder(self.repository) / "runs" / stamp
        self.files.clear()
        finished: list[SideRun] = []
        try:
            comparison = self._take_turns(base, head, is_settled, finished)
        finally:
            if finished:
                self.files.update(runs_files(finished, base, head))
                write_files({kept_in / name: content for name, content in self.files.items()})
                self.say(f"{plural(finished[-1].number, 'run')} kept in {kept_in / RUNS_FILE}")
        return comparison, finished[-1].number

    def _take_turns(
        self,
        base: Side,
        head: Side,
        is_settled: Callable[[Comparison], bool],
        finished: list[SideRun],
    ) -> Comparison:
        deadline = time.monotonic() + 60 * self.minutes
        look = FIRST_LOOK
        number = 0
        said_at = 0.0
        while True:
            number += 1
            start = time.monotonic()
            # Each goes first in every other run, so that a steady drift favours neither.
            order = (base, head) if number % 2 else (head, base)
            finished += [
                SideRun(number, side, self.harness.measure(side, number)) for side in order
            ]

            # The latest run is the best guide to the next, since the first also compiles.
            now = time.monotonic()
            # Too few runs cannot prove a small change, so up to that count a run may end late.
            needed = now - start if number >= MIN_PAIRED_RUNS else 0
            is_out_of_time = number >= _MIN_RUNS and now + needed > deadline
            if number == self.runs or (is_out_of_time and not self.runs):
                comparison = self._compare(finished, base, head)
                if not self.runs and comparison.counts[Verdict.INCONCLUSIVE]:
                    self.say("The time is spent. More --minutes may decide the inconclusive cases.")
                return comparison

            # A first look shows a fault in the options before the time is spent.
            progress = f"Run {number} done"
            has_news = number in (1, look)
            if has_news:
                comparison = self._compare(finished, base, head)
                if number == look and not self.runs and is_settled(comparison):
                    return comparison
                if number == look:
                    look = next_look(look)
                    undecided = sum(not are_settled([case]) for case in comparison.rows)
                    progress += f", geomean {comparison.describe_geomean()} so far"
                    progress += f", {plural(undecided, 'case')} not yet beyond doubt"
            left = (self.runs - number) * (now - start) if self.runs else max(deadline - now, 0)
            # Hundreds of quick runs would bury the lines that have news.
            if number < FIRST_LOOK or has_news or now > said_at + _SECONDS_BETWEEN_LINES:
                self.say(f"{progress}, at most {rough_time(left)} left")
                said_at = now

    def _compare(self, finished: list[SideRun], base: Side, head: Side) -> Comparison:
        results = read_runs(runs_files(finished, base, head), self.harness.roles)

        # What was doubtful or unread in the benchmark's output is not in the saved runs.
        latest = [run.results for run in finished[-2:]]
        notes = unique(note for each in latest for note in each.recorded_notes if note.is_grave)
        unread = [
            each for part in latest for each in part.tally.omissions if each.reason in _UNREAD
        ]
        tally = Tally(results.tally.rows_read, (*results.tally.omissions, *unread))
        results = replace(results.with_notes(*notes), tally=tally).where(**self.where)
        return compare(
            results,
            baseline=base.name,
            candidate=head.name,
            metric=self.metric,
            threshold=self.threshold,
            tolerance=self.tolerance,
        )


def repository_here() -> Repository:
    return Repository.for_revisions_of(Path())
