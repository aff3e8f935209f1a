"""How much work z3 needs for a query, whatever its seed."""

import z3

from neurodrift.theory.kernel import solver


def most_work(queries, seeds):
    """As a share of the limit. Every answer must be unsat."""
    most = 0
    for query in set(queries):
        for seed in seeds:
            search = solver.solver_for(query, z3.Context())
            search.set("seed" if "QF_NRA" in query else "random_seed", seed)
            search.set(rlimit=solver.WORK_LIMIT)
            search.from_string(query)
            assert search.check() == z3.unsat, (seed, query)
            most = max(most, search.statistics().get_key_value("rlimit count"))
    return most / solver.WORK_LIMIT
