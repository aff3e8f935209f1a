"""No built-in proof is near z3's limit of work, whatever z3's random seed."""

from solving import largest_share_of_work_limit

import neurodrift


def test_every_query_has_a_wide_margin(figure):
    formal_ids = [claim.id for claim in neurodrift.claims().claims if claim.formal]
    outcomes = neurodrift.verify(formal_ids, profile="quick").claims
    queries = {query for outcome in outcomes for _, query in outcome.queries}
    share = largest_share_of_work_limit(queries, seeds=range(20))
    figure(f"the most work of {len(queries)} queries under 20 seeds", f"{share:.1%} of the limit")
    assert share < 1 / 5
