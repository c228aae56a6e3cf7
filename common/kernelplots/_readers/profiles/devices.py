"""Name the devices that a PyTorch trace's kernels ran on, out of all that it lists."""

import json
import re
from collections.abc import Collection

from ..._collections import unique

_PROPERTIES = re.compile(r'"deviceProperties"\s*:\s*(?=\[)')


def device_names(head: str, used_ids: Collection[object]) -> str:
    """`head` is the start of the trace. Empty where that does not say."""
    names = _names_by_id(head)
    used = unique(name for device, name in names.items() if device in used_ids)
    if used:
        return ", ".join(used)

    # Where no id is known, the name is certain only if all devices have it.
    listed = unique(names.values())
    return listed[0] if len(listed) == 1 else ""


def _names_by_id(head: str) -> dict[object, str]:
    found = _PROPERTIES.search(head)
    if not found:
        return {}
    try:
        devices, _ = json.JSONDecoder().raw_decode(head, found.end())
        return {each.get("id", index): str(each["name"]) for index, each in enumerate(devices)}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
