"""Short display names for kernels whose real names run to thousands of characters."""

import re
from collections import Counter
from collections.abc import Iterable

from .._collections import group_by, unique
from .._wording.text import printable, shorten

_MAX_LENGTH = 60
_CLUTTER = re.compile(r"\(anonymous namespace\)::|<unnamed>::|^void ")
#: A qualified name, up to its template or call arguments.
_FUNCTION = re.compile(r"[\w:.$]+(?=[<(\[]| \[clone| \(\.kd|$)")
#: PyTorch runs most operators through a few generic kernels, so their functor is the real name.
_GENERIC_KERNEL = re.compile(
    r"^(vectorized_|unrolled_)?elementwise_kernel|^reduce_kernel$|^Kernel\d?$|^(device_)?kernel$"
    r"|_grid_stride_kernel$"
)
_FUNCTOR = re.compile(
    r"\w*Functor\w*|\w+Ops\b|\w+_kernel(?:_cuda|_impl)?\b|\w*[cC]utlass_\w+|launch_\w+"
)
_GENERIC_FUNCTOR = re.compile(
    r"[AB]?(Un|Bin)aryFunctor|gpu_kernel_impl\w*|.*(elementwise|nullary|grid_stride)_kernel"
    r"|reduce_kernel"
)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Distinct kernels stay distinct: by an argument that tells them apart, or else by number."""
    short = {}
    for base, namesakes in group_by(unique(names), _base_name).items():
        if len(namesakes) == 1:
            short[namesakes[0]] = base
            continue
        words = _first_differing_words(namesakes)
        counts = Counter(words)
        for position, (name, word) in enumerate(zip(namesakes, words, strict=True), 1):
            if counts[word] == 1 and word not in base:
                short[name] = f"{base} <{word}>"
            else:
                short[name] = f"{base} #{position}"
    return short


def _first_differing_words(names: list[str]) -> list[str]:
    """Each name's word at the first position where they do not all agree."""
    for words in zip(*(re.findall(r"\w+", name) for name in names), strict=False):
        if len(set(words)) > 1:
            return [shorten(word, 20) for word in words]
    return [""] * len(names)


def _base_name(name: str) -> str:
    """The function's name, without its namespace and arguments."""
    text = _CLUTTER.sub("", printable(name).strip())
    function = _FUNCTION.match(text)
    is_short_already = len(text) < 24 and "::" not in text and not text.endswith(")")
    if not function or is_short_already:
        return shorten(text, _MAX_LENGTH)

    base = function[0].removesuffix(".kd").rpartition("::")[2] or text
    if _GENERIC_KERNEL.search(base) and (functor := _functor(text[function.end() : 2000])):
        family = "elementwise" if "elementwise" in base else base.removesuffix("_kernel")
        base = f"{functor} ({family})"
    return shorten(base, _MAX_LENGTH)


def _functor(arguments: str) -> str | None:
    for found in _FUNCTOR.finditer(arguments):
        if not _GENERIC_FUNCTOR.fullmatch(found[0]):
            return found[0]
    return None
