"""Short display names for kernels whose real names run to thousands of characters."""

import re
from collections.abc import Iterable

from .._wording.text import printable, shorten
from .shaped import group_by

_LONGEST = 60
_GENERIC = re.compile(
    r"^(vectorized_|unrolled_)?elementwise_kernel|^reduce_kernel$|^Kernel\d?$|^(device_)?kernel$|_grid_stride_kernel$"
)
_TELLING = re.compile(
    r"\w*Functor\w*|\w+Ops\b|\w+_kernel(?:_cuda|_impl)?\b|\w*[cC]utlass_\w+|launch_\w+"
)
_WRAPPER = re.compile(
    r"[AB]?(Un|Bin)aryFunctor|gpu_kernel_impl\w*|.*(elementwise|nullary|grid_stride)_kernel|reduce_kernel"
)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Distinct kernels stay distinct, by the first template argument that tells them apart or else by number."""
    shortened = {}
    for base, alike in group_by(dict.fromkeys(names), _base).items():
        tokens = {name: re.findall(r"\w+", name) for name in alike}
        first_difference = next(
            (i for i, at in enumerate(zip(*tokens.values(), strict=False)) if len(set(at)) > 1),
            None,
        )
        marks = (
            []
            if first_difference is None
            else [shorten(tokens[name][first_difference], 20) for name in alike]
        )
        for number, name in enumerate(alike, 1):
            told_apart = (
                marks and marks.count(marks[number - 1]) == 1 and marks[number - 1] not in base
            )
            suffix = f" <{marks[number - 1]}>" if told_apart else f" #{number}"
            shortened[name] = base + (suffix if len(alike) > 1 else "")
    return shortened


def _base(name: str) -> str:
    text = re.sub(r"\(anonymous namespace\)::|<unnamed>::|^void ", "", printable(name).strip())
    head = re.match(r"[\w:.$]+(?=[<(\[]| \[clone| \(\.kd|$)", text)
    if not head or (len(text) < 24 and "::" not in text and not text.endswith(")")):
        return shorten(text, _LONGEST)
    base = head[0].removesuffix(".kd").rpartition("::")[2] or text
    if _GENERIC.search(base):
        # PyTorch runs most operators through a few generic kernels, so the functor is the real name.
        inner = next(
            (
                word
                for word in _TELLING.findall(text[head.end() : 2000])
                if not _WRAPPER.fullmatch(word)
            ),
            None,
        )
        base = (
            f"{inner} ({'elementwise' if 'elementwise' in base else base.removesuffix('_kernel')})"
            if inner
            else base
        )
    return shorten(base, _LONGEST)
