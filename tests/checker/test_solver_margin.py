"""No built-in proof is near z3's limit of work, whatever the seed."""

from solving import most_work

import neurodrift


def test_every_query_has_a_wide_margin(figure):
    formal = [claim.id for claim in neurodrift.claims().claims if claim.formal]
    outcomes = neurodrift.verify(formal, profile="quick").claims
    queries = {query for outcome in outcomes for _, query in outcome.queries}
    share = most_work(queries, range(20))
    figure(f"the most work of {len(queries)} queries under 20 seeds", f"{share:.1%} of the limit")
    assert share < 1 / 5
