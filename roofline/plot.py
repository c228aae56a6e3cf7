"""The matmul, the rotation and the Hadamard transform under the peaks measured beside them."""

import math

import kernelplots as kp

SMALL_M = kp.Source("../matmul_swizzle/data/small_m.csv")
MATMUL = kp.Source("../matmul_swizzle/data/small_m.csv", "../matmul_swizzle/data/nk16384.csv")
ROTATION = kp.Source("../block_rotate_fp16/data/rotate.csv")
HADAMARD = kp.Source("../fast_hadamard/data/large_batch.csv")

kp.style(
    kernel="Three Triton kernels",
    labels={"custom": "Swizzled", "original": "Row-major"},
    baselines=["torch", "original"],
)


def matmul_roofline(results: kp.Results) -> kp.Roofline:
    return kp.roofline(results, flops="2*M*N*K", bytes="2*(M*K + K*N + M*N)")


@kp.figure(MATMUL, ROTATION, HADAMARD, featured=True)
def three_kernels(matmul: kp.Results, rotation: kp.Results, hadamard: kp.Results) -> object:
    """The three kernels over their shapes. The roof is a large copy and a large FP16 matmul."""
    rotation = rotation.where(impl="pipelined", depth=4)
    return kp.roofline_chart(
        {
            "Matmul": matmul_roofline(matmul.where(impl="custom")),
            "Rotation": kp.roofline(rotation, flops="2*M*128*128", bytes="2*(2*M + 128)*128"),
            "Hadamard": kp.roofline(
                hadamard.where(impl="butterfly"),
                flops=lambda batch, N: batch * N * math.log2(N),
                bytes=lambda batch, N: 4 * batch * N,
            ),
        }
    )


@kp.figure(SMALL_M)
def matmul_share_of_peak(results: kp.Results) -> object:
    """How near the roof the matmul comes at small M, where memory is the limit for most shapes."""
    kp.style(kernel="FP16 matmul")
    return kp.sweep(matmul_roofline(results).results, x="M", metric="share of peak")


if __name__ == "__main__":
    kp.main()
