"""A butterfly Hadamard transform, alone and fused with dynamic int8 and int4 quantization."""

import kernelplots as kp

FUSED = kp.Source("data/int{bits}.csv")
TRANSFORM = kp.Source("data/transform.csv")
LARGE_BATCH = kp.Source("data/large_batch.csv")
LAUNCH = kp.Source("data/launch.csv")
QUANTIZE = kp.Source("data/quantize.csv")


@kp.figure(FUSED, featured=True)
def fusion_speedup(results: kp.Results) -> object:
    """Transform and quantization in one kernel against two, for packed int4 and for int8, on one
    scale.
    """
    figure = kp.facet(
        kp.heatmap,
        kp.compare(results, baseline="separate", candidate="fused"),
        by="bits",
        x="N",
        y="batch",
    )
    figure.suptitle("Hadamard + quantization: speedup of fused over separate kernels")
    return figure


@kp.figure(FUSED)
def fusion_against_torch(results: kp.Results) -> object:
    """The fused kernel against unfused torch, which is a dense matmul followed by quantization
    operators.
    """
    return kp.facet(
        kp.heatmap,
        kp.compare(results, baseline="torch", candidate="fused"),
        by="bits",
        x="N",
        y="batch",
    )


@kp.figure(FUSED)
def int8_duration(results: kp.Results) -> object:
    """Duration of transform and int8 quantization, one panel per batch size."""
    return kp.facet(kp.sweep, results.where(bits=8), by="batch", x="N")


@kp.figure(FUSED)
def int4_bandwidth(results: kp.Results) -> object:
    """Effective bandwidth of transform and int4 quantization, counting only the input and the final
    output.
    """
    return kp.facet(kp.sweep, results.where(bits=4), by="batch", x="N", metric="bandwidth")


@kp.figure(TRANSFORM)
def butterfly_against_dense(results: kp.Results) -> object:
    """The butterfly against a dense torch matmul with the Hadamard matrix."""
    return kp.heatmap(
        kp.compare(results, baseline="dense", candidate="butterfly"), x="N", y="batch"
    )


@kp.figure(TRANSFORM)
def butterfly_against_copy(results: kp.Results) -> object:
    """The butterfly against a plain copy of the same bytes, which is about the best that it could
    do.
    """
    return kp.heatmap(kp.compare(results, baseline="copy", candidate="butterfly"), x="N", y="batch")


@kp.figure(TRANSFORM)
def transform_duration(results: kp.Results) -> object:
    """Duration of the transform alone, one panel per batch size."""
    return kp.facet(kp.sweep, results, by="batch", x="N", reference="copy")


@kp.figure(TRANSFORM)
def bandwidth_by_shape(results: kp.Results) -> object:
    """The butterfly's bandwidth against batch size, one line per row length."""
    return kp.sweep(results.where(impl="butterfly"), x="batch", hue="N", metric="bandwidth")


@kp.figure(LARGE_BATCH)
def large_batch_against_copy(results: kp.Results) -> object:
    """Bandwidth of the butterfly beside a plain copy,
    at batches large enough to fill the device.
    """
    return kp.facet(kp.bars, results, by="batch", x="N", metric="bandwidth")


@kp.figure(LAUNCH)
def launch_settings(results: kp.Results) -> object:
    """The same butterfly launched with eight warps against four."""
    return kp.heatmap(
        kp.compare(results, by="num_warps", baseline=4, candidate=8), x="N", y="batch"
    )


@kp.figure(QUANTIZE)
def quantization_speedup(results: kp.Results) -> object:
    """Standalone per-row int8 quantization in one Triton kernel against torch operators."""
    return kp.heatmap(kp.compare(results, baseline="torch", candidate="triton"), x="N", y="batch")


if __name__ == "__main__":
    kp.main()
