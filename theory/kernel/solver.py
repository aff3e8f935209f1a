"""Asks the solver z3 whether the assertions of an SMT-LIB query can all hold.

The answer depends on the query and on z3's version alone, and never on the machine's speed.
"""

from functools import lru_cache

import z3

# The limit is in z3's own count of work, not in seconds, so a busy machine gives the same answer.
WORK_LIMIT = 20_000_000


@lru_cache(maxsize=4096)
def ask_z3(query: str) -> str:
    """Return "unsat" if the assertions contradict each other, and else "sat" or "unknown"."""
    solver = make_solver(query)
    solver.set(rlimit=WORK_LIMIT, ctrl_c=False)  # or else z3 takes Ctrl-C for "unknown"
    solver.from_string(query)
    return str(solver.check())


def make_solver(query: str) -> z3.Solver:
    """Return an empty solver for the query's logic that never looks at the clock.

    z3's own choice for nonlinear real arithmetic, QF_NRA, would give each tactic some seconds.
    """
    context = z3.Context()  # a new one, so that earlier queries have no effect
    if query.startswith("(set-logic QF_NRA)"):
        return z3.Tactic("qfnra-nlsat", context).solver()
    return z3.SimpleSolver(context)
