"""A butterfly Hadamard transform, alone and fused with dynamic int8 and int4 quantization."""

import kernelplots as kp

FUSED = kp.Source("data/int{bits}.csv")
TRANSFORM = kp.Source("data/transform.csv")
LARGE_BATCH = kp.Source("data/large_batch.csv")
LAUNCH = kp.Source("data/launch.csv")
QUANTIZE = kp.Source("data/quantize.csv")

kp.style(
    kernel="Hadamard transform",
    labels={
        "separate": "Two kernels",
        "dense": "Dense matmul",
        "butterfly": "Butterfly",
        "fused": "Fused",
        "triton": "Triton",
        "N": "Row length",
        "bits=4": "int4",
        "bits=8": "int8",
        "num_warps=4": "4 warps",
        "num_warps=8": "8 warps",
    },
    baselines=["separate", "dense", "torch", "copy"],
    colors={"butterfly": "#0072b2", "fused": "#0072b2", "triton": "#0072b2"},
)


@kp.figure(FUSED, featured=True)
def fusion_speedup(results: kp.Results) -> object:
    """Transform and quantization in one kernel against two, for packed int4 and for int8."""
    kp.style(kernel="Hadamard + quantization")
    comparison = kp.compare(results, baseline="separate", candidate="fused")
    return kp.facet(kp.heatmap, comparison, by="bits", x="N", y="batch")


@kp.figure(FUSED)
def fusion_against_torch(results: kp.Results) -> object:
    """The fused kernel against PyTorch, which runs a dense matmul and then quantizes."""
    kp.style(kernel="Hadamard + quantization")
    comparison = kp.compare(results, baseline="torch", candidate="fused")
    return kp.facet(kp.heatmap, comparison, by="bits", x="N", y="batch")


@kp.figure(FUSED)
def int8_duration(results: kp.Results) -> object:
    """Duration of transform and int8 quantization, one panel per batch size."""
    kp.style(title="Hadamard + int8 quantization: runtime by row length")
    return kp.facet(kp.sweep, results.where(bits=8), by="batch", x="N")


@kp.figure(FUSED)
def int4_bandwidth(results: kp.Results) -> object:
    """Effective bandwidth with int4 quantization, counting only the input and the final output."""
    kp.style(title="Hadamard + int4 quantization: bandwidth by row length")
    return kp.facet(kp.sweep, results.where(bits=4), by="batch", x="N", metric="bandwidth")


@kp.figure(TRANSFORM)
def butterfly_against_dense(results: kp.Results) -> object:
    """The butterfly against a dense PyTorch matmul with the Hadamard matrix."""
    comparison = kp.compare(results, baseline="dense", candidate="butterfly")
    return kp.heatmap(comparison, x="N", y="batch")


@kp.figure(TRANSFORM)
def butterfly_against_copy(results: kp.Results) -> object:
    """The butterfly against a plain copy of the same bytes, which is about the best it could do."""
    both = results.where(impl=["butterfly", "copy"])
    return kp.panels(
        lambda ax: kp.heatmap(both, x="N", y="batch", metric="bandwidth", reference="copy", ax=ax),
        lambda ax: kp.sweep(both.where(batch=1024), x="N", metric="bandwidth", ax=ax),
    )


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
    """The butterfly beside a plain copy, at batches large enough to fill the device."""
    kp.style(title="Hadamard transform: bandwidth at large batches")
    return kp.facet(kp.bars, results, by="batch", x="N", metric="bandwidth")


@kp.figure(LAUNCH)
def launch_settings(results: kp.Results) -> object:
    """The same butterfly launched with eight warps against four."""
    comparison = kp.compare(results, by="num_warps", baseline=4, candidate=8)
    return kp.heatmap(comparison, x="N", y="batch")


@kp.figure(QUANTIZE)
def quantization_speedup(results: kp.Results) -> object:
    """Standalone per-row int8 quantization in one Triton kernel against PyTorch's operators."""
    kp.style(kernel="int8 quantization")
    return kp.heatmap(kp.compare(results, baseline="torch", candidate="triton"), x="N", y="batch")


if __name__ == "__main__":
    kp.main()
