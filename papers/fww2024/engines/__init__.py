"""Our own check that the engines agree, on which every measured claim of this collection rests.

An *engine* is one of four ways to find what an algorithm does: the literal algorithm, the kernel's
models, the exact solver and the simulator. A bound cannot show a small error in an
engine. So the last three are each held against the first, which shares no code with them.

1. `literal`: the algorithms in plain numpy, written from their definitions.
2. `trials`: the settings that are tried, with each kind that a claim uses.
3. `matches`: numbers that must be equal up to rounding.
4. `models`: the kernel's losses, means over one iteration, and expected times.
5. `solver`: the exact times, by state and from the start, and their law.
6. `laws`: the statistical test.
7. `simulator`: the law of the simulated runs.
8. `rows`: what each single run must satisfy, and the statistics of a row.
9. `drifts`: the exact drift, and the sampled one.
10. `claims`: the verdict, the tables and the controls.
"""
