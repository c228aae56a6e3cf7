"""Large generated files to time the readers on. Their numbers are random, and are measurements of nothing."""

import json
import random
from pathlib import Path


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


def trace(path: Path, megabytes: int) -> Path:
    """Steps of 500 launches, each with the five events that PyTorch writes for it."""
    with path.open("w") as file:
        file.write('{"schemaVersion": 1, "traceEvents": [\n')
        launch = 0
        while file.tell() < megabytes * 10**6:
            host = {"ph": "X", "pid": 854, "tid": 854, "ts": launch * 10.0}
            events: list[dict[str, object]] = [
                {
                    **host,
                    "cat": "user_annotation",
                    "name": f"ProfilerStep#{launch // 500}",
                    "dur": 4999,
                }
            ]
            for at in range(launch, launch + 500):
                host |= {"ts": at * 10.0 + 0.125}
                ids = {"External id": at, "correlation": at}
                name = f"void at::native::vectorized_elementwise_kernel<4, Functor{at % 60}<float>, char*>(int)"
                device = {
                    "device": 0,
                    "stream": 7,
                    "registers per thread": 32,
                    "grid": [128, 1, 1],
                    "block": [128, 1, 1],
                }
                events += [
                    {
                        **host,
                        "cat": "cpu_op",
                        "name": "aten::add",
                        "dur": 8.5,
                        "args": {"External id": at, "Ev Idx": at},
                    },
                    {
                        **host,
                        "cat": "cuda_runtime",
                        "name": "cudaLaunchKernel",
                        "dur": 4.25,
                        "args": ids,
                    },
                    {**host, "ph": "s", "cat": "ac2g", "name": "ac2g", "id": at},
                    {
                        **host,
                        "pid": 0,
                        "tid": 7,
                        "cat": "kernel",
                        "name": name,
                        "dur": 3.5,
                        "args": ids | device,
                    },
                    {
                        **host,
                        "ph": "f",
                        "pid": 0,
                        "tid": 7,
                        "cat": "ac2g",
                        "name": "ac2g",
                        "id": at,
                        "bp": "e",
                    },
                ]
            file.write(",\n" * bool(launch) + ",\n".join(map(json.dumps, events)))
            launch += 500
        file.write("\n]}\n")
    return path
