"""Measuring without a device."""

import csv
from pathlib import Path

import kernelplots as kp


class CountingTimer:
    def __init__(self, fail_at=None, error=None):
        self.calls, self.fail_at, self.error = 0, fail_at, error

    def time_us(self, run):
        run()
        self.calls += 1
        if self.calls == self.fail_at:
            raise self.error
        return float(self.calls)

    def describe(self):
        return {"device": "counter", "timer": "calls", "cache": "none"}


def csv_rows(path="x.csv"):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def measured(*variants, **options):
    """Each variant's last row, by its name."""
    kp.measure("x.csv", lambda N: variants, [{"N": 1}], **{"timer": CountingTimer(), **options})
    return {row["impl"]: row for row in csv_rows()}
