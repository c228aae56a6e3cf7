"""Timelines in words, tables and JSON."""

from .._model.timeline import Timeline, Timelines
from .._wording.text import duration, plural, rough_percent
from .blocks import (
    AmountCell,
    Block,
    Bullets,
    Cell,
    ShareCell,
    TableBlock,
    left_columns,
    right_columns,
)


def timeline_headline(data: Timelines) -> str:
    first, last = data.rows[0], data.rows[-1]
    spans = [duration(each.span_us) for each in data.rows]
    if len(spans) > 2:
        named = [f"{data.label_of(each)} {duration(each.span_us)}" for each in data.rows]
        return f"{', '.join(named)}; from the first to the last, {_what_works(first, last)}."
    return f"{' to '.join(spans)}; {_what_works(first, last)}."


def _what_works(first: Timeline, last: Timeline) -> str:
    if not (first.is_simulated and last.is_simulated):
        return _idle_and_overlap([first] if first is last else [first, last])

    text = f"{first.busiest} is busy {rough_percent(first.busy_share(first.busiest))} of the time"
    if first is last:
        return text
    pipe = "" if last.busiest == first.busiest else f"{last.busiest} "
    return f"{text}, then {pipe}{rough_percent(last.busy_share(last.busiest))}"


def _idle_and_overlap(timelines: list[Timeline]) -> str:
    def shares(times: list[float]) -> str:
        pairs = zip(times, timelines, strict=True)
        first, *later = [rough_percent(time / each.span_us) for time, each in pairs]
        return ", then ".join([f"{first} of the time", *later])

    text = f"the device is idle {shares([each.idle_us for each in timelines])}"
    if any(each.overlap_us for each in timelines):
        text += f"; streams overlap {shares([each.overlap_us for each in timelines])}"
    return text


def lanes_table(data: Timelines) -> TableBlock:
    has_waits = any(each.is_simulated for each in data.rows)
    rows = []
    for each in data.rows:
        for name, lane in each.lanes.items():
            row: list[Cell] = [data.label_of(each), name, AmountCell(lane.busy_us, "µs")]
            row.append(ShareCell(each.busy_share(name)))
            if has_waits:
                row.append(AmountCell(lane.waiting_us, "µs"))
            rows.append(row)

    titles = ["Busy", "Of the span", "Waiting"] if has_waits else ["Busy", "Of the span"]
    lane_title = "Pipe" if has_waits else "Stream"
    return TableBlock(left_columns("Trace", lane_title) + right_columns(*titles), rows)


def timeline_details(data: Timelines) -> list[Block]:
    facts = [f"{data.label_of(each)}: {_describe(each)}" for each in data.rows]
    return [Bullets(facts), lanes_table(data)]


def _describe(timeline: Timeline) -> str:
    lane = "pipe" if timeline.is_simulated else "stream"
    shown = timeline.core or ("the trace" if timeline.step is None else f"step {timeline.step}")
    text = (
        f"{shown} takes {duration(timeline.span_us)}. No {lane} works for "
        f"{duration(timeline.idle_us)}, and several do for {duration(timeline.overlap_us)}."
    )
    spans = timeline.core_spans.values()
    if len(spans) > 1:
        text += f" The {plural(len(spans), 'core')} take {duration(min(spans))}"
        text += f" to {duration(max(spans))}."
    return text


def timeline_json(data: Timelines) -> dict[str, object]:
    return {
        "headline": timeline_headline(data),
        "timelines": [_one_json(each, data.label_of(each)) for each in data.rows],
        "notes": data.notes,
    }


def _one_json(timeline: Timeline, label: str) -> dict[str, object]:
    return {
        "label": label,
        "core": timeline.core,
        "step": timeline.step,
        "span_us": timeline.span_us,
        "idle_us": timeline.idle_us,
        "overlap_us": timeline.overlap_us,
        "busiest": timeline.busiest,
        "lanes": {
            name: {"busy_us": lane.busy_us, "waiting_us": lane.waiting_us}
            for name, lane in timeline.lanes.items()
        },
        "cores": dict(timeline.core_spans),
    }
