"""The closed sets of words that appear in the API and in JSON."""

from enum import StrEnum


class _Word(StrEnum):
    """Equal to its plain string, and printed like one."""

    def __repr__(self) -> str:
        return repr(self.value)


class MetricKind(_Word):
    """What a metric measures. Where several could be compared, the earliest here is the default."""

    TIME = "time"
    CYCLES = "cycles"
    COMPUTE = "compute"
    BANDWIDTH = "bandwidth"
    #: Tokens, images or anything else a second.
    RATE = "rate"
    #: A unit that is not known, whose direction the user gave.
    OTHER = "other"
    MEMORY = "memory"
    #: Of a model, end to end.
    ACCURACY = "accuracy"
    PERPLEXITY = "perplexity"
    #: The distance from a reference output. It is judged against a tolerance, and never compared.
    ERROR = "error"


class Verdict(_Word):
    """What a comparison found for one case."""

    FASTER = "faster"
    SLOWER = "slower"
    #: The whole interval is inside the threshold.
    SAME = "same"
    #: Too noisy, or too few samples, to be any of the above.
    INCONCLUSIVE = "inconclusive"
    #: Only one side has the case.
    MISSING = "missing"
    #: One side has no valid measurement.
    FAILED = "failed"
    #: One side's output is wrong, so its speed does not count.
    WRONG = "wrong"


#: The verdicts of cases that have a valid measurement on both sides.
COMPARED = (Verdict.FASTER, Verdict.SLOWER, Verdict.SAME, Verdict.INCONCLUSIVE)
#: The verdicts that claim a change.
CHANGED = (Verdict.FASTER, Verdict.SLOWER)
