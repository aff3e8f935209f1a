"""How much work z3 needs for the queries of a proof, whatever its random seed."""

import z3

from neurodrift.theory.kernel.solver import WORK_LIMIT, make_solver


def largest_share_of_work_limit(queries, seeds):
    """Return the most work that a query takes under any seed, as a share of the kernel's limit.

    Every answer must be unsat.
    """
    most_work = 0
    for query in set(queries):
        for seed in seeds:
            solver = make_solver(query)
            solver.set("seed" if "QF_NRA" in query else "random_seed", seed)
            solver.set(rlimit=WORK_LIMIT)
            solver.from_string(query)
            assert solver.check() == z3.unsat, (seed, query)
            most_work = max(most_work, solver.statistics().get_key_value("rlimit count"))
    return most_work / WORK_LIMIT
