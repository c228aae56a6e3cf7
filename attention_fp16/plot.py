"""FP16 attention: where decode time goes, how accurate each back end is, and how much of a mask is
used.
"""

import kernelplots as kp

DECODE = kp.Source("data/decode.csv")
TRACES = kp.ProfileSource("data/decode_{context}.json.gz")
GPU = kp.Source("data/backends_gpu.csv")
CPU = kp.Source("data/backends_cpu.csv")
MASKS = kp.MaskSource("data/masks.csv")

kp.style(
    kernel="FP16 attention",
    labels={
        "math": "Math",
        "efficient": "Efficient",
        "flash": "Flash",
        "cudnn": "cuDNN",
        "main": "Main kernel",
        "reduce": "Reduce kernel",
        "memory": "Peak memory",
    },
    baselines=["math"],
)


@kp.figure(DECODE)
def decode_time(results: kp.Results) -> object:
    """Split-KV decode attention: the main kernel and the reduce kernel, by context length and
    batch.
    """
    kp.style(kernel="Split-KV decode attention")
    return kp.facet(kp.breakdown, kp.parts(results, "main", "reduce"), by="batch")


@kp.figure(DECODE)
def decode_share(results: kp.Results) -> object:
    """The same split as shares of each total, for a single sequence."""
    kp.style(title="Split-KV decode attention: each kernel's share")
    return kp.breakdown(kp.parts(results.where(batch=1), "main", "reduce"), percentages=True)


@kp.figure(TRACES)
def decode_timeline(traces: kp.Breakdown) -> object:
    """One decode step from each of two PyTorch traces, on one time scale. These were taken without
    clearing L2.
    """
    kp.style(kernel="Split-KV decode attention")
    return kp.timeline(traces.group(reduce="combine", main="splitkv"))


@kp.figure(GPU, featured=True)
def backends(results: kp.Results) -> object:
    """PyTorch's attention back ends at the largest size, in time and in memory."""
    kp.style(title="FP16 attention: PyTorch's four back ends")
    return kp.metric_bars(results.where(size="large"), metrics=["time", "memory"])


@kp.figure(GPU)
def accuracy_gpu(results: kp.Results) -> object:
    """Each FP16 back end's error against an FP32 reference on the GPU, beside its runtime."""
    return kp.accuracy(results)


@kp.figure(CPU)
def accuracy_cpu(results: kp.Results) -> object:
    """The same check on the CPU, for the back ends that run there."""
    kp.style(kernel="FP16 attention on the CPU")
    return kp.accuracy(results)


@kp.figure(MASKS)
def mask_usage(masks: kp.MaskUsage) -> object:
    """True lanes in a causal softmax.

    Loads stop at the diagonal, and stores at the end of the row.
    """
    kp.style(kernel="Causal softmax")
    return kp.facet(kp.mask_usage, masks, by="op", x="block", y="seq_len")


if __name__ == "__main__":
    kp.main()
