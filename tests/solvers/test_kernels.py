from typing import NamedTuple

import numpy as np
from numba import njit

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store
from fluidgraph_plugins.solvers.looped.kernels.powers import power, power_0852, raise_two_rows, single_power_0852
from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH


def test_the_polynomial_power_is_good_to_a_few_parts_in_a_billion():
    @njit
    def raise_rows(rows, exponent):
        for row in range(len(rows)):
            store(rows, row, power_0852(load(rows, row)) if exponent == 0.852 else power(load(rows, row), exponent))

    values = np.geomspace(1e-30, 1e12, 4000 * WIDTH).reshape(-1, WIDTH)
    for exponent in (0.852, -0.9, 2.0):
        rows = values.copy()
        raise_rows(rows, exponent)
        np.testing.assert_allclose(rows, values**exponent, rtol=3e-9)


def test_the_power_in_single_precision_is_good_to_a_part_in_a_million_by_one_row_or_two():
    @njit
    def raise_rows(one_by_one, in_pairs):
        for row in range(len(one_by_one)):
            store(one_by_one, row, single_power_0852(load(one_by_one, row)))
        for row in range(0, len(in_pairs), 2):
            raise_two_rows(in_pairs, row)

    values = np.geomspace(1e-12, 1e6, 4000 * WIDTH).reshape(-1, WIDTH) * [1, -1, *[1] * (WIDTH - 2)]
    values[0] = 0.0
    rows, pairs = values.copy(), values.astype(np.float32)
    raise_rows(rows, pairs)
    np.testing.assert_allclose(rows, np.abs(values) ** 0.852, rtol=2e-6, atol=1e-30)
    assert (rows == pairs).all()


def test_a_kernel_reads_and_writes_through_named_tuples_that_are_passed_by_address():
    class Pair(NamedTuple):
        source: np.ndarray
        target: np.ndarray

    class Job(NamedTuple):
        factor: float
        pair: Pair

    @kernel
    def scale(pair, factor):
        for index in range(1, len(pair.source)):
            pair.target[index] = factor * pair.source[index - 1]

    @njit
    def run(job):
        scale(job.pair, job.factor)

    values = np.ones(4)
    run(Job(2.0, Pair(values, values)))
    assert values.tolist() == [1, 2, 4, 8]
