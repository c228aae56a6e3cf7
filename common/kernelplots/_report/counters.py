"""Hardware counters in words, tables and JSON. They say what was measured, and claim no cause."""

from collections.abc import Iterator

from .._collections import unique
from .._model.counters import COUNTERS, Counters, KernelCounters, Lineup, is_percentage
from .._wording.text import duration, listing, number, plural, rough_percent
from .blocks import (
    AmountCell,
    Block,
    Bullets,
    Cell,
    CountCell,
    ShareCell,
    TableBlock,
    left_columns,
    right_columns,
)

#: In percentage points. A smaller move is within what two replays of one kernel differ by.
_MIN_MOVE = 5.0
_MAX_IN_HEADLINE = 2
#: The slowest block over the fastest.
_UNEVEN = 1.2
_MAX_KERNELS_IN_WORDS = 5


def counters_headline(data: Counters) -> str:
    lineup = data.lineups[0]
    if len(data.rows) > 1 and len(lineup.sides) == 1:
        return "The profiles have no kernel in common, so each is shown alone."
    return _summary(lineup)


def _summary(lineup: Lineup) -> str:
    kernels = list(lineup.sides.values())
    first, last = kernels[0], kernels[-1]
    ends = [first] if len(kernels) == 1 else [first, last]
    times = " to ".join(duration(each.time_us) for each in ends if each.time_us)
    opening = f"{lineup.name}, {times}" if all(each.time_us for each in ends) else lineup.name
    if len(kernels) > 2:
        labels = list(lineup.sides)
        opening += f" from {labels[0]} to {labels[-1]}"

    leading = lineup.percentages
    if len(kernels) > 1:
        leading = [name for name in leading if lineup.movement(name) >= _MIN_MOVE]
    clauses = [_clause(name, ends) for name in leading[:_MAX_IN_HEADLINE]]
    unmoved = f"no percentage moved by {number(_MIN_MOVE)} points or more"
    return f"{opening}: {', '.join(clauses) or unmoved}."


def _clause(name: str, kernels: list[KernelCounters]) -> str:
    values = " to ".join(rough_percent(kernel.counters[name] / 100) for kernel in kernels)
    return f"{COUNTERS[name].title} {values}{COUNTERS[name].ending}"


def counter_findings(data: Counters) -> list[Block]:
    lineups = data.lineups
    facts = [*_busiest_units(lineups[0])]
    facts += [_summary(each) for each in lineups[1:_MAX_KERNELS_IN_WORDS] if len(each.sides) > 1]
    for lineup in lineups:
        facts += _flags(lineup)
    for label in map(data.label_of, data.rows if len(data.rows) > 1 else ()):
        if alone := [each.name for each in lineups if list(each.sides) == [label]]:
            facts.append(f"Only in {label}: {listing(alone, 5)}.")
    return [Bullets(facts)] if facts else []


def _busiest_units(lineup: Lineup) -> Iterator[str]:
    units = []
    for label, kernel in lineup.sides.items():
        if kernel.busiest:
            name = f"{kernel.busiest}_pct"
            where = f" in {label}" if len(lineup.sides) > 1 else ""
            units.append(
                f"{COUNTERS[name].unit} at {rough_percent(kernel.counters[name] / 100)}{where}"
            )
    if units:
        yield f"The busiest unit is {', and '.join(units)}."


def _flags(lineup: Lineup) -> Iterator[str]:
    first = next(iter(lineup.sides.values()))
    for label, kernel in lineup.sides.items():
        if spills := kernel.counters.get("spills"):
            is_new = first.counters.get("spills") == 0
            kind = "New register spills" if is_new else "Register spills"
            yield f"{kind} in {label}: {lineup.name} makes {plural(round(spills), 'request')}."
        if kernel.block_times_us:
            fastest, slowest = kernel.block_times_us
            if slowest > _UNEVEN * fastest:
                yield (
                    f"Uneven blocks in {label}: those of {lineup.name} take {duration(fastest)} "
                    f"to {duration(slowest)}."
                )


def counters_table(data: Counters) -> TableBlock:
    """A column for each profile."""
    labels = unique(map(data.label_of, data.rows))
    rows: list[list[Cell]] = []
    for lineup in data.lineups:
        kernels = [lineup.sides.get(label) for label in labels]
        rows.append([lineup.name, "time under the profiler", *map(_time_cell, kernels)])
        for name in lineup.counters:
            cells = [_counter_cell(kernel, name) for kernel in kernels]
            rows.append([lineup.name, COUNTERS[name].title, *cells])

    columns = left_columns("Kernel", "Counter") + right_columns(*labels)
    if len(data.lineups) == 1:
        return TableBlock(columns[1:], [row[1:] for row in rows])
    return TableBlock(columns, rows)


def _time_cell(kernel: KernelCounters | None) -> Cell:
    return AmountCell(kernel.time_us, "µs") if kernel and kernel.time_us else ""


def _counter_cell(kernel: KernelCounters | None, name: str) -> Cell:
    if not kernel or name not in kernel.counters:
        return ""
    value = kernel.counters[name]
    return ShareCell(value / 100) if is_percentage(name) else CountCell(round(value))


def counters_json(data: Counters) -> dict[str, object]:
    profiles = [
        {"label": data.label_of(profile), "kernels": list(map(_kernel_json, profile.kernels))}
        for profile in data.rows
    ]
    return {"headline": counters_headline(data), "profiles": profiles, "notes": data.notes}


def _kernel_json(kernel: KernelCounters) -> dict[str, object]:
    return {
        "name": kernel.name,
        "time_us": kernel.time_us,
        "launches": kernel.launches,
        "busiest": kernel.busiest,
        "counters": dict(kernel.counters),
    }
