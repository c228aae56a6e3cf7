"""The promise of `--strict`: no loss passes in silence, whatever the columns are called."""

import random

from hypothesis import given, settings

from support.strategies import seeds
from support.tables import benchmark

many = settings(max_examples=120)


def strict(cli, write, table):
    return cli("compare", *table.write(write), "--strict", "--json")


def one_measurement(table, seed):
    return random.Random(seed).choice(table.shapes), "new"


@many
@given(seeds)
def test_a_measurement_that_is_three_times_worse_never_passes(cli, write, seed):
    table = benchmark(seed)
    assert strict(cli, write, table).status == 0
    table.values[one_measurement(table, seed)] *= 1 / 3 if table.higher_is_better else 3
    assert strict(cli, write, table).status != 0


@many
@given(seeds)
def test_a_measurement_that_is_gone_never_passes(cli, write, seed):
    table = benchmark(seed)
    del table.values[one_measurement(table, seed)]
    assert strict(cli, write, table).status != 0


@many
@given(seeds)
def test_the_names_of_dimensions_do_not_change_the_number_of_cases(cli, write, seed):
    table = benchmark(seed)
    assert len(strict(cli, write, table).json["cases"]) == len(table.shapes)
    table.names = ["M", "N"]
    assert len(strict(cli, write, table).json["cases"]) == len(table.shapes)
