"""The rows of the native CSV for one shape."""

from collections.abc import Mapping, Sequence

from .sampling import Sampled
from .variant import Variant

CsvRow = dict[str, object]


def shape_rows(shape: Mapping[str, object], sampled: Sequence[Sampled]) -> list[CsvRow]:
    """Samples in the order that they were taken, then a row for each variant that failed."""
    by_turn = {}
    failed = []
    for each in sampled:
        case = {**shape, **case_of(each.variant)}
        if each.failure:
            failed.append(failed_row(case, each.failure))
            continue
        for trial, (turn, time_us) in enumerate(each.times):
            timing = {"trial": trial, "time_us": f"{time_us:.3f}", **_rates(each.variant, time_us)}
            if host_us := each.host_times[trial]:
                timing["host_time_us"] = f"{host_us:.3f}"
            by_turn[turn] = {**case, **timing, **_findings(each)}
    return [by_turn[turn] for turn in sorted(by_turn)] + failed


def case_of(variant: Variant) -> CsvRow:
    """The columns that name a variant."""
    return {**variant.settings, "impl": variant.name}


def failed_row(case: Mapping[str, object], reason: str) -> CsvRow:
    return {**case, "trial": 0, "time_us": "", "status": f"failed: {reason}"}


def _rates(variant: Variant, time_us: float) -> CsvRow:
    rates: CsvRow = {}
    if variant.bytes_moved and time_us > 0:
        rates["bandwidth_gbs"] = f"{variant.bytes_moved / time_us / 1e3:.5g}"
    if variant.flops and time_us > 0:
        rates["tflops"] = f"{variant.flops / time_us / 1e6:.5g}"
    return rates


def _findings(each: Sampled) -> CsvRow:
    findings: CsvRow = {}
    if each.peak_bytes is not None:
        findings["peak_memory_mb"] = f"{each.peak_bytes / 1e6:.6f}"
    if each.check.error is not None:
        error, tolerance = f"{each.check.error:.3g}", f"{each.variant.tolerance:.3g}"
        # Rounding must not bring a wrong output within its tolerance.
        if each.check.is_wrong and error == tolerance:
            error, tolerance = str(each.check.error), str(each.variant.tolerance)
        findings |= {"error": error, "tolerance": tolerance}
    if each.check.status:
        findings["status"] = each.check.status
    return findings
