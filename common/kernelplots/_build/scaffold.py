"""Start an experiment from a user's files."""

import json
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from .._charts.save import render
from .._core.compare import compare, default_baseline
from .._core.names import customary_baseline
from .._core.results import Results, merge, with_dims
from .._core.shaped import group_by
from .._errors import InputError, bad_file
from .._files import meta_path, write_files
from .._readers.profiles import read_profiles
from .._readers.read import Reading, examine, read
from .._readers.table import unused
from .._report.choice import Choice, for_comparison, for_results
from .._report.markdown import escape, templates
from .._roles import Roles
from .._text import listing
from .experiment import SCRIPT
from .gallery import README, blank_readme

_BLOCK_DIM = re.compile(r"(?<=_bd)\d+(?!\w)")
_MOST_COMPARISONS = 4


class _Figure(NamedTuple):
    name: str
    sources: list[str]
    arguments: str
    caption: str
    body: list[str]


def start_experiment(folder: Path, files: Sequence[Path], roles: Roles, baseline: str | None, candidate: str | None) -> list[Path]:
    """Nothing is written until every file has been understood."""
    copies = {folder / "data" / path.name: path for file in files for path in (file, meta_path(file)) if path == file or path.is_file()}
    for file in files:
        if copies[folder / "data" / file.name] != file:
            raise bad_file(file, None, "another of the files has the same name", "Rename one of them.")
    for target in (folder / SCRIPT, folder / README, *copies):
        if (target.exists() or target.is_symlink()) and target.resolve() != copies.get(target, folder).resolve():
            raise bad_file(target, None, "it exists, and nothing is ever overwritten", "Choose another folder.")
    sources: dict[str, str] = {}
    figures: list[_Figure] = []
    loaded: dict[str, Results] = {}
    # Files that differ only in pto-kernels' BLOCK_DIM are one source.
    for pattern, alike in group_by(files, lambda file: _BLOCK_DIM.sub("{block_dim}", file.name)).items():
        variable = unused(_identifier(_BLOCK_DIM.sub("", alike[0].name).split(".")[0].removesuffix("_bd")).upper(), list(sources))
        try:
            reading = examine(alike[0], roles)
        except InputError as refusal:
            _require_profiles(alike, refusal)
            sources[variable] = _call("kp.ProfileSource", [_literal(f"data/{pattern}")])
            figures.append(_Figure("breakdown", [variable], "profiles", '"""Where the kernel time goes."""', ["return kp.breakdown(profiles)"]))
        else:
            sources[variable] = _call("kp.Source", [_literal(f"data/{pattern}")], {**_written_out(reading), **roles}, wrap=len(variable) + 3)
            loaded[variable] = _pooled(alike, roles) if "{block_dim}" in pattern else reading.results
            figures += _figures(variable, loaded[variable], baseline, candidate)
    figures += _before_and_after(loaded) if len(loaded) == 2 else []
    if not figures:
        raise bad_file(files[0], None, "no figure suits its data", "See `kernelplots inspect`, and write plot.py by hand.")
    script = templates().get_template("plot.py.j2").render(summary=_docstring(f"Results from {listing(file.name for file in files)}."), sources=sources, figures=_named_apart(figures, len(sources) > 1))
    contents: dict[Path, bytes | str] = {target: path.read_bytes() for target, path in copies.items()}
    intro = f"Results from {escape(listing(file.name for file in files))}. The figures are declared in [{SCRIPT}]({SCRIPT})."
    contents |= {folder / SCRIPT: script, folder / README: blank_readme(folder.resolve().name).replace("\n\n", f"\n\n{intro}\n\n", 1)}
    write_files(contents)
    return list(contents)


def _require_profiles(files: Sequence[Path], refusal: InputError) -> None:
    try:
        read_profiles(*files)
    except InputError:
        raise refusal from None


def _pooled(files: Sequence[Path], roles: Roles) -> Results:
    return merge([with_dims(read(file, **roles), {"block_dim": int(_BLOCK_DIM.findall(file.name)[0])}) for file in files])


def _written_out(reading: Reading) -> dict[str, object]:
    """The roles that were inferred, so that the script shows them and later versions keep to them."""
    roles: dict[str, Any] = {}
    for role in ("impl", "dims", "values", "trial", "run"):
        fields = [field for layout in reading.layouts for field in layout.having(role) if field.name != "block_dim"]
        if names := list(dict.fromkeys(field.name for field in fields if field.name)):
            roles[role] = names if role in ("dims", "values") else names[0]
    # One table's implementation column may be a dimension of another.
    return roles if len(reading.layouts) == 1 else {role: roles[role] for role in ("values",) if role in roles}


def _figures(variable: str, results: Results, baseline: str | None, candidate: str | None) -> Iterator[_Figure]:
    found = 0
    for sides in _pairs(results, baseline, candidate):
        try:
            comparison = compare(results, baseline=sides.get("baseline"), candidate=sides.get("candidate"))
        except InputError:
            if baseline or candidate:
                raise
            continue
        if (found := found + 1) <= _MOST_COMPARISONS:
            sides = {"baseline": comparison.baseline, "candidate": comparison.candidate} | sides
            body = [f"comparison = {_call('kp.compare', ['results'], sides)}", _return(for_comparison(comparison), "comparison")]
            name, caption = f"{comparison.candidate} vs {comparison.baseline}", f"Speedup of {comparison.candidate} over {comparison.baseline}."
            yield _Figure(_identifier(name), [variable], "results", _docstring(caption), body)
    for metric in (one for one in results.metrics if one.name in ("time", "bandwidth", "compute") or len(results.metrics) == 1):
        if choice := for_results(replace(results, _rows=tuple(results._measuring(metric)))):
            choice = choice._replace(options=choice.options | ({"metric": metric.name} if metric.name != "time" else {}))
            if _draws(choice, results):
                caption = metric.title + "".join(f" against {x}" for x in [choice.options.get("x")] if x)
                caption += f", for each {' and '.join(choice.by)}." if choice.by else "."
                yield _Figure(_identifier(metric.title), [variable], "results", _docstring(caption), [_return(choice, "results")])


def _pairs(results: Results, baseline: str | None, candidate: str | None) -> list[dict[str, str]]:
    if baseline and candidate:
        return [{"baseline": baseline, "candidate": candidate}]
    impls = list(results.impls)
    customary = [impl for impl in impls if customary_baseline([impl])]
    baselines = [baseline] if baseline else customary if 0 < len(customary) < len(impls) else [default_baseline(results)]
    candidates = [candidate] if candidate else [impl for impl in impls if impl.casefold() not in map(str.casefold, baselines)]
    return [{"baseline": old, "candidate": new} for new in candidates for old in baselines if old != new]


def _before_and_after(loaded: Mapping[str, Results]) -> list[_Figure]:
    before, after = loaded.values()
    try:
        comparison = compare(before, after) if set(before.impls) == set(after.impls) else None
    except InputError:
        return []
    body = [_return(for_comparison(comparison), "kp.compare(before, after)")] if comparison else []
    return [_Figure("before_and_after", list(loaded), "before, after", '"""Speedup of the second file over the first."""', body)] * bool(body)


def _draws(choice: Choice, results: Results) -> bool:
    try:
        return bool(render(lambda: choice.draw(results), pixels=False).shown)
    except InputError:
        return False


def _named_apart(figures: list[_Figure], prefixed: bool) -> list[_Figure]:
    named: list[_Figure] = []
    for figure in figures:
        name = f"{figure.sources[0].lower()}_{figure.name}" if prefixed and len(figure.sources) == 1 else figure.name
        named.append(figure._replace(name=unused(name, ["kp", *(one.name for one in named)])))
    return named


def _return(choice: Choice, data: str) -> str:
    if not choice.by:
        return f"return {_call(f'kp.{choice.chart}', [data], choice.options)}"
    by = choice.by[0] if len(choice.by) == 1 else list(choice.by)
    return f"return {_call('kp.facet', [f'kp.{choice.chart}', data], {'by': by, **choice.options})}"


def _call(function: str, arguments: list[str], options: Mapping[str, object] | None = None, wrap: int | None = None) -> str:
    """`wrap` is the length of what precedes the call on its line, where the call may be broken over several."""
    written = [*arguments, *(f"{name}={_literal(value)}" for name, value in (options or {}).items())]
    line = f"{function}({', '.join(written)})"
    return line if wrap is None or wrap + len(line) <= 120 else f"{function}(\n" + "".join(f"    {one},\n" for one in written) + ")"


def _literal(value: object) -> str:
    """Text from a data file enters the script only as a literal, so it can never become code."""
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _docstring(text: str) -> str:
    return f'""{_literal(text)}""'


def _identifier(text: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", text.lower())[:60].strip("_")
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"data_{name}".rstrip("_")
