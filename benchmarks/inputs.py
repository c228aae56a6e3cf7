"""Large generated files to time the readers on. Their numbers are random, and are measurements of
nothing.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

_KERNEL_ARGS = {
    "device": 0,
    "stream": 7,
    "registers per thread": 32,
    "grid": [128, 1, 1],
    "block": [128, 1, 1],
}


def samples_csv(path: Path, rows: int, samples_a_side: int) -> Path:
    noise = random.Random(0)
    with path.open("w") as file:
        file.write("batch,N,impl,trial,time_us\n")
        for case in range(rows // samples_a_side // 2):
            for impl in "ab":
                start = f"{case // 50 + 1},{128 * (case % 50 + 1)},{impl}"
                times = (
                    (5 + case / 10) * noise.lognormvariate(0, 0.02) for _ in range(samples_a_side)
                )
                file.writelines(f"{start},{trial},{time:.3f}\n" for trial, time in enumerate(times))
    return path


def sweep_csv(path: Path, configurations: int, shapes: int) -> Path:
    noise = random.Random(0)
    with path.open("w") as file:
        file.write("M,tile,warps,stages,time_us\n")
        for shape in range(shapes):
            for config in range(configurations):
                knobs = f"{config // 100 + 1},{config // 10 % 10 + 1},{config % 10 + 1}"
                file.write(f"{128 * (shape + 1)},{knobs},{noise.uniform(10, 100):.3f}\n")
    return path


def history_csv(path: Path, series: int, runs: int) -> Path:
    """One series in ten has a step."""
    noise = random.Random(0)
    steps = [noise.randrange(runs) if case % 10 == 0 else runs for case in range(series)]
    with path.open("w") as file:
        file.write("night,batch,N,time_us\n")
        for run in range(runs):
            for case, step in enumerate(steps):
                time = (5 + case / 10) * noise.lognormvariate(0, 0.01) * (1.1 if run >= step else 1)
                file.write(f"{run},{case // 50 + 1},{128 * (case % 50 + 1)},{time:.3f}\n")
    return path


def instances_csv(path: Path, count: int) -> Path:
    """Instances of one template, as nsys sums them."""
    with path.open("w") as file:
        file.write("Time (%),Total Time (ns),Instances,Avg (ns),Name\n")
        for number in range(count):
            file.write(f'0.1,{1000 + number},1,{1000 + number},"void gemm<{number}, float>(int)"\n')
    return path


def contenders_csv(path: Path, count: int) -> Path:
    """Each implementation runs three shapes, and shares them only with its neighbours."""
    noise = random.Random(0)
    with path.open("w") as file:
        file.write("impl,N,time_us\n")
        for impl in range(count):
            for shape in range(impl, impl + 3):
                file.write(f"kernel{impl},{128 * (shape + 1)},{noise.uniform(10, 100):.3f}\n")
    return path


def simulator_trace(path: Path, instructions: int) -> Path:
    pipes = "MTE2", "VECTOR", "MTE3"
    arguments = {"code": "kernel.cpp:54", "detail": "XD:X29=0x7fa0,", "pc_addr": "0x10d11000"}
    event = {"args": arguments, "name": "MOV", "ph": "X", "pid": "core0.veccore0", "dur": 0.012}
    with path.open("w") as file:
        file.write('{"profilingType": "op", "traceEvents": [')
        for number in range(instructions):
            own = {**event, "tid": pipes[number % 3], "ts": round(number * 0.007, 3)}
            file.write(("," if number else "") + json.dumps(own))
        file.write("]}")
    return path


def trace(path: Path, megabytes: int) -> Path:
    with path.open("w") as file:
        file.write('{"schemaVersion": 1, "traceEvents": [\n')
        step = 0
        while file.tell() < megabytes * 10**6:
            if step:
                file.write(",\n")
            file.write(",\n".join(map(json.dumps, _step_events(step))))
            step += 1
        file.write("\n]}\n")
    return path


def _step_events(step: int) -> Iterator[dict[str, object]]:
    """A step of 500 launches, each with the five events that PyTorch writes for it."""
    first = 500 * step
    host = {"ph": "X", "pid": 854, "tid": 854, "ts": first * 10.0}
    yield {**host, "cat": "user_annotation", "name": f"ProfilerStep#{step}", "dur": 4999}

    for launch in range(first, first + 500):
        host |= {"ts": launch * 10.0 + 0.125}
        device = {**host, "pid": 0, "tid": 7}
        ids = {"External id": launch, "correlation": launch}
        op_ids = {"External id": launch, "Ev Idx": launch}
        functor = f"Functor{launch % 60}<float>"
        name = f"void at::native::vectorized_elementwise_kernel<4, {functor}, char*>(int)"
        yield {**host, "cat": "cpu_op", "name": "aten::add", "dur": 8.5, "args": op_ids}
        yield {**host, "cat": "cuda_runtime", "name": "cudaLaunchKernel", "dur": 4.25, "args": ids}
        yield {**host, "ph": "s", "cat": "ac2g", "name": "ac2g", "id": launch}
        yield {**device, "cat": "kernel", "name": name, "dur": 3.5, "args": ids | _KERNEL_ARGS}
        yield {**device, "ph": "f", "cat": "ac2g", "name": "ac2g", "id": launch, "bp": "e"}
