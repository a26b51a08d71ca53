"""The graph of terms."""

import sys
from concurrent.futures import ThreadPoolExecutor

from physics.symbolic.algebra.terms import Graph


def test_threads_that_share_a_graph_get_the_same_terms_and_their_own_variables():
    graph = Graph()
    x = graph.variable("x")

    def build(_):
        return [((x + number) * (graph.number(number + 0.5) * 3), graph.variable("y")) for number in range(1, 3000)]

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(build, range(4)))
    finally:
        sys.setswitchinterval(usual)
    assert all(len({term for term, _ in row}) == 1 for row in zip(*results, strict=True))
    assert len({variable.variable_mask for result in results for _, variable in result}) == 4 * 2999
