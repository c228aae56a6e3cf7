"""Build a side, and run the benchmark on it once."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from .._arguments import hide_values
from .._bench.staging import RUN_FOLDER_VARIABLE, staged_files
from .._errors import InputError
from .._files import data_stem, meta_path
from .._model.merging import merge, with_constant_dims
from .._model.results import Results
from .._readers.read import StoredFile, examine_file
from .._roles import Roles
from .._wording.notes import GraveNote
from .isolation import loaded_files, require_own_code, side_environment, with_own_paths
from .sides import Side

_LOG_LINES = 15


class SideFailed(InputError):
    """A side does not build, or its benchmark does not run."""

    #: The last lines that it printed.
    log: Sequence[str] = ()
    side: Side | None = None


@dataclass(frozen=True, kw_only=True)
class Harness:
    """Either a script or a command."""

    script: Path | None = None
    arguments: Sequence[str] = ()
    command: str | None = None
    #: The file that the command writes, or a glob. Without one, its output is read.
    results: str | None = None
    build: str | None = None
    roles: Roles = field(default_factory=Roles)

    def __post_init__(self) -> None:
        if (self.script is None) == (self.command is None):
            raise InputError("Give either a script or --command, to say what measures.")
        if self.script and not self.script.is_file():
            raise InputError(f"{self.script}: there is no such file. Check the path.")

    def prepare(self, side: Side) -> None:
        if self.build and not side.is_built:
            self._run(side, with_own_paths(side, self.build), "its build", {})
        side.mark_built()

    def measure(self, side: Side, number: int) -> Results:
        """In a fresh process. `number` counts the runs."""
        scratch = side.folder / "run"
        shutil.rmtree(scratch, ignore_errors=True)
        staging = scratch / str(number)
        stamps = self._clear_results(side)

        with ExitStack() as cleanup:
            command = self._command_for(side, cleanup)
            loaded = self._run(side, command, "the benchmark", {RUN_FOLDER_VARIABLE: str(staging)})
        require_own_code(side, loaded)

        files = {side.cwd / "output": scratch / "output.log"}
        if self.results:
            files = {
                path: path for path in self._results_of(side) if _stamp(path) != stamps.get(path)
            }
        files = staged_files(staging) or files
        if not files:
            raise self._failure(side, f"the benchmark did not write {self.results}")

        try:
            results = self._read(side, files)
        except InputError as error:
            raise self._failure(side, f"its results cannot be read ({error})") from None
        is_own = (
            file.is_relative_to(side.top) for name, file in loaded.items() if name != "__main__"
        )
        if self.script and not self.build and not any(is_own):
            text = (
                f"{self.script.name} imports nothing from the repository, and is the same on "
                "both sides. A kernel that is defined in it is therefore compared with itself."
            )
            return results.with_notes(GraveNote(text))
        return results

    def _command_for(self, side: Side, cleanup: ExitStack) -> str:
        if self.script:
            copy = cleanup.enter_context(_lent(side, self.script))
            arguments = [with_own_paths(side, each) for each in self.arguments]
            return f"exec {shlex.join([sys.executable, str(copy), *arguments])}"

        # A harness that is new in the working tree must also work on old code.
        assert self.command, "There is one or the other."
        command = with_own_paths(side, self.command)
        for word in command.split()[:2]:
            is_new = Path(word).is_file() and not (side.cwd / word).exists()
            if is_new and Path(word).suffix in (".py", ".sh"):
                cleanup.enter_context(_lent(side, Path(word)))
        return command

    def _results_of(self, side: Side) -> list[Path]:
        if not self.results:
            return []
        pattern = side.cwd / with_own_paths(side, self.results)
        if pattern.is_file():
            return [pattern]
        return sorted(Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor))))

    def _clear_results(self, side: Side) -> dict[Path, object]:
        """Old results must not pass for new ones. A file outside the copy is not ours to delete."""
        for path in self._results_of(side):
            if path.resolve().is_relative_to(side.top):
                path.unlink()
        return {path: _stamp(path) for path in self._results_of(side)}

    def _read(self, side: Side, files: Mapping[Path, Path]) -> Results:
        """`files` are by the place that each was meant for."""
        parts = []
        for target, file in sorted(files.items()):
            home = side.user_top / os.path.relpath(target, side.top)
            meta = meta_path(file).read_bytes() if meta_path(file).is_file() else b""
            stored = StoredFile(target.name, file.read_bytes(), meta, home)
            part = examine_file(stored, self.roles).results
            parts.append(
                with_constant_dims(part, {"file": data_stem(target)} if len(files) > 1 else {})
            )
        return merge(parts)

    def _run(
        self, side: Side, command: str, what: str, variables: Mapping[str, str]
    ) -> dict[str, Path]:
        """Gives the files that its Python processes loaded."""
        scratch = side.folder / "run"
        scratch.mkdir(exist_ok=True)
        environment = {**side_environment(side, scratch / "loaded.jsonl"), **variables}
        with (
            (scratch / "output.log").open("wb") as out,
            (scratch / "errors.log").open("wb") as errors,
        ):
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=side.cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=errors,
                start_new_session=True,
            )
            try:
                status = process.wait()
            finally:
                # Nothing of one side may still use the device when the other starts.
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        if status:
            raise self._failure(side, f"{what} ended with status {status}")
        return loaded_files(scratch / "loaded.jsonl")

    def _failure(self, side: Side, cause: str) -> SideFailed:
        lines = []
        for name in ("output.log", "errors.log"):
            lines += (
                (side.folder / "run" / name).read_text(errors="replace").splitlines()[-_LOG_LINES:]
            )
        failure = SideFailed(f"{side.name}: {cause}. Fix that, and measure again.")
        failure.log = [hide_values(line, self.arguments) for line in lines]
        failure.side = side
        failure.add_note("\n".join(failure.log))
        return failure


@contextmanager
def _lent(side: Side, script: Path) -> Iterator[Path]:
    """The working tree's script in its place in the copy, so that it finds that side's code."""
    real = script.parent.resolve() / script.name
    if not real.is_relative_to(side.user_top):
        yield real
        return

    target = side.top / real.relative_to(side.user_top)
    original = side.folder / "original-script"
    if os.path.lexists(target):
        target.replace(original)
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(script, target)
    try:
        yield target
    finally:
        target.unlink()
        if os.path.lexists(original):
            original.replace(target)


def _stamp(path: Path) -> object:
    return path.stat().st_mtime_ns, path.stat().st_size
