"""What every report ends with: how the data was measured, and its caveats."""

from collections.abc import Sequence
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple

from .._analysis.case import owners_of
from .._analysis.history.runs import short_hashes
from .._collections import group_by, unique
from .._model.dim_kinds import is_device
from .._model.row import MENTIONED_DEVICE, MENTIONED_SIZES, Origin, Row, fixed_dims, origins_of
from .._wording.labels import label
from .._wording.text import (
    label_listing,
    listing,
    looks_like_a_path,
    setting_label,
    speaks_for_itself,
)
from .blocks import Block, Bullets, Heading, caveat_blocks

#: Under which heading each field of a `.meta.json` stands.
_TOPICS = {
    "Device": (
        MENTIONED_DEVICE,
        "card",
        "driver",
        "power_limit",
        "clock",
        "throttling",
        "peak_gbs",
        "peak_tflops",
    ),
    "Sizes": (MENTIONED_SIZES,),
    "Method": ("cache", "warmup", "runs"),
    "Software": ("software",),
}
_MAX_FILES = 6
_MAX_SETTING_LENGTH = 60


class _Fact(NamedTuple):
    topic: str
    text: str


def closing_blocks(rows: Sequence[Row], method: Sequence[str], notes: Sequence[str]) -> list[Block]:
    facts = list(method)
    by_topic = group_by(fixed_dims(rows).items(), lambda item: _topic_of(*item))
    by_topic.pop("", None)
    for topic, own in sorted(by_topic.items(), reverse=True):
        texts = []
        for dim, value in own:
            text = label(value) if topic in ("Section", "Device") else setting_label(dim, value)
            owners = owners_of(dim, rows)
            texts.append(f"{text} (only {label_listing(owners, 2)})" if owners else text)
        facts.append(f"{topic}: {short_hashes(listing(texts))}.")
    facts += _describe_origins(origins_of(rows))
    return [Heading("Set-up"), Bullets(facts), *caveat_blocks(notes)]


def _topic_of(dim: str, value: object) -> str:
    """Empty for a command line, a path or a sentence, which is no setting that anyone looks for."""
    text = str(value)
    if is_device(dim) and speaks_for_itself(value):
        return "Device"
    if len(text) > _MAX_SETTING_LENGTH or looks_like_a_path(text):
        return ""
    return "Section" if dim == "table" else "Fixed"


def _describe_origins(origins: Sequence[Origin]) -> list[str]:
    """What all the files share is said once, and each file then says only how it differs."""
    by_file = [(PurePath(origin.file).name, _facts_of(origin)) for origin in origins]
    if not by_file:
        return []
    shared = [fact for fact in by_file[0][1] if all(fact in own for _, own in by_file)]

    lines = [f"Data: {listing(unique(name for name, _ in by_file), _MAX_FILES)}."]
    for topic, facts in group_by(shared, attrgetter("topic")).items():
        lines.append(f"{topic}: {', '.join(fact.text for fact in facts)}.")
    for name, facts in by_file:
        if own := [fact.text for fact in facts if fact not in shared]:
            lines.append(f"{name}: {', '.join(own)}.")
    return list(unique(lines))


def _facts_of(origin: Origin) -> list[_Fact]:
    facts = [_Fact("Device", origin.device)] if origin.device else []
    if origin.timer:
        facts.append(_Fact("Method", origin.timer))
    for name, text in origin.details:
        topic = next((topic for topic, names in _TOPICS.items() if name in names), "Recorded")
        if name in (MENTIONED_DEVICE, MENTIONED_SIZES):
            text += ", according to the file's text"
        elif name == "turns":
            topic, text = "Method", f"{text} runs a side, taking turns"
        elif name != "software":
            text = f"{name.replace('_', ' ')} {text}"
        facts.append(_Fact(topic, text))
    return facts
