"""A Triton FP16 matmul with tiles swizzled for L2 locality, against row-major tiles and PyTorch."""

import kernelplots as kp

NK4096 = kp.Source("data/nk4096.csv")
SMALL_M = kp.Source("data/small_m.csv")
NK16384 = kp.Source("data/nk16384.csv")
GROUP_SIZE = kp.Source("data/group_size.csv")
TUNING = kp.Source("data/tuning.csv.gz")
COUNTERS = kp.CounterSource("data/counters/original.csv", "data/counters/custom.csv")

kp.style(
    kernel="FP16 matmul",
    labels={
        "original": "Row-major",
        "custom": "Swizzled",
        "group": "Group size",
        "tile": "Tile",
        "warps": "Warps",
    },
)


@kp.figure(NK16384, featured=True)
def runtime_16384(results: kp.Results) -> object:
    """Runtime where the right-hand matrix is far larger than L2, and what swizzling gains."""
    kp.style(title="FP16 matmul: swizzling tiles pays where L2 is too small")
    comparison = kp.compare(results, baseline="original", candidate="custom")
    return kp.panels(
        lambda ax: kp.sweep(results, x="M", ax=ax),
        lambda ax: kp.speedups(comparison, x="M", line=True, ax=ax),
    )


@kp.figure(COUNTERS)
def counters(profiles: kp.Counters) -> object:
    """Nsight Compute's counters for one launch at M=2048 and N=K=16384."""
    kp.style(title="FP16 matmul: swizzled tiles find their data in L2")
    return kp.counter_chart(profiles)


@kp.figure(NK4096)
def runtime_4096(results: kp.Results) -> object:
    """Runtime against M where the right-hand matrix fits in L2."""
    kp.style(title="FP16 matmul: runtime where L2 holds the right-hand matrix")
    return kp.sweep(results, x="M")


@kp.figure(SMALL_M)
def runtime_small_m(results: kp.Results) -> object:
    """Runtime at small M, where the Triton kernel's fixed tile leaves most of the device idle."""
    kp.style(title="FP16 matmul: runtime at small M")
    return kp.sweep(results, x="M")


@kp.figure(NK16384)
def throughput_16384(results: kp.Results) -> object:
    """TFLOP/s against M for the large matrices."""
    kp.style(title="FP16 matmul: throughput of the large matrices")
    return kp.sweep(results, x="M", metric="tflops")


@kp.figure(NK4096)
def throughput_4096(results: kp.Results) -> object:
    """TFLOP/s against M for the small matrices."""
    kp.style(title="FP16 matmul: throughput of the small matrices")
    return kp.sweep(results, x="M", metric="tflops")


@kp.figure(NK4096)
def swizzle_4096(results: kp.Results) -> object:
    """What swizzling changes where L2 already holds the right-hand matrix."""
    return kp.sweep_speedup(kp.compare(results, baseline="original", candidate="custom"), x="M")


@kp.figure(GROUP_SIZE)
def group_size(results: kp.Results) -> object:
    """Speedup over row-major order, by the number of tile rows in a swizzle group."""
    kp.style(title="FP16 matmul: speedup of swizzling, by group size")
    comparison = kp.compare(results, baseline="original", candidate="custom")
    return kp.heatmap(comparison, x="group", y="M")


@kp.figure(GROUP_SIZE)
def against_torch(results: kp.Results) -> object:
    """Both Triton kernels against PyTorch, which calls cuBLAS."""
    return kp.speedups(results.where(group=8), x="M", baseline="torch")


@kp.figure(TUNING)
def best_tile(results: kp.Results) -> object:
    """The tile size that wins each shape, with its warps and group size tuned."""
    kp.style(title="FP16 matmul: the fastest tile for each shape")
    ranking = kp.rank(results.where(impl="custom").reduce("warps", "group"), by="tile")
    return kp.winner_map(ranking, x="N", y="M")


@kp.figure(TUNING)
def tuned_against_torch(results: kp.Results) -> object:
    """PyTorch against the Triton kernel at its best settings for each shape."""
    kp.style(
        title="FP16 matmul: where the tuned kernel catches up",
        subtitle="Each cell has the winner's colour, and how many times faster it is",
        labels={"custom": "Triton, tuned"},
    )
    return kp.winner_map(kp.rank(results), x="N", y="M")


@kp.figure(TUNING)
def tuning(results: kp.Results) -> object:
    """A sweep over tile, warps and group size, against the settings of the other figures."""
    default = {"tile": "128x128", "warps": 8, "group": 8}
    return kp.tuning_chart(kp.tune(results, knobs=list(default), default=default))


@kp.figure(NK16384)
def samples(results: kp.Results) -> object:
    """The raw samples behind three of the medians."""
    return kp.facet(kp.distribution, results.where(M=[512, 2048, 8192]), by="M", share=False)


if __name__ == "__main__":
    kp.main()
