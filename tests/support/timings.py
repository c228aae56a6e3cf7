"""Files of given samples."""

RUNTIME_SCRIPT = """
import kernelplots as kp

@kp.figure(kp.Source("data/*.csv"), featured=True)
def runtime(results):
    return kp.bars(results)
"""


TWO_TIMES = "N,impl,time_us\n1,base,10\n1,new,5\n"


def samples_csv(samples):
    """A native CSV of {(N, impl): times}."""
    lines = ["N,impl,trial,time_us"]
    for (size, impl), times in samples.items():
        for trial, time in enumerate(times):
            lines.append(f"{size},{impl},{trial},{time}")
    return "\n".join(lines) + "\n"
