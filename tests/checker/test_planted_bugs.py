"""Each bug is planted in a copy of the package, and the ordinary tests or `verify` must fail."""

import pytest
from planting import outcomes_with, run_with

RUNTIMES, ONLINE = "tests/checks/test_runtimes.py", "tests/impl/test_online.py"
GEOMETRY, STEPS = "tests/impl/test_geometry.py", "tests/impl/test_steps.py"
PROGRAMS, PROCESSES = "tests/impl/test_programs.py", "tests/checks/test_processes.py"
LOOP = "impl/simulator/loop.py"

# name: the file, its text, the faulty text, and the test file or claim that must notice
BUGS = {
    "strict selection": (
        LOOP,
        "accepted = at_most(proposed, current, grid.slack)",
        "accepted = not at_most(current, proposed, grid.slack)",
        RUNTIMES,
    ),
    "the bend wraps modulo r": (
        "impl/space/grid.py",
        'self.r + (name != "angle")',
        'self.r + (name == "bias")',
        RUNTIMES,
    ),
    "a one-sided step": (
        "impl/simulator/steps.py",
        "sign = -(np.int64(bits) & 1)",
        "sign = -(np.int64(bits) & 0)",
        RUNTIMES,
    ),
    "only one gene mutates at a time": (
        "impl/simulator/mutations.py",
        "(bits <= later) | (",
        "(",
        RUNTIMES,
    ),
    "a gene that stays adapts its step size": (
        "impl/simulator/steps.py",
        "sizes[np.uint64(moves[gene] != 0)]",
        "sizes[1]",
        STEPS,
    ),
    "a series is cut short": ("impl/space/widths.py", "35 / 1152", "0.0", GEOMETRY),
    "the rate counts free genes only": (
        "model/setting.py",
        '(setting.dimension + (setting.algorithm == "bina"))',
        '(1 + (setting.algorithm == "bina"))',
        RUNTIMES,
    ),
    "a sampler off by one": (
        "impl/simulator/steps.py",
        'length = cell["low"] + (',
        'length = (cell["low"] < steps.r // 2) + cell["low"] + (',
        STEPS,
    ),
    "a sampler that never rejects": (
        "impl/simulator/steps.py",
        "< chance * SLICES:",
        "< SLICES:",
        STEPS,
    ),
    "the parent is not evaluated again": (
        LOOP,
        "wrong = seen.mistakes(sample, grid, genes)\n                wrong_after",
        "wrong_after",
        ONLINE,
    ),
    "idle iterations draw no point": (
        LOOP,
        "seen.count(sample) < time * evaluation.batch",
        "seen.count(sample) < (time + 1) // 2 * evaluation.batch",
        ONLINE,
    ),
    "a round allows one error less": (
        LOOP,
        "fits = wrong <= evaluation.errors",
        "fits = wrong < max(evaluation.errors, 1)",
        ONLINE,
    ),
    "the sign of the bias": (
        "impl/space/widths.py",
        "max(bend - turn, 0)",
        "max(bend + turn, 0)",
        GEOMETRY,
    ),
    "no slack for ties": (
        "impl/space/grid.py",
        "slack=int(slack * circle)",
        "slack=int(0 * circle)",
        GEOMETRY,
    ),
    "no wrap-around": (
        "impl/space/loss.py",
        "min(offset, grid.circle - offset)",
        "offset",
        GEOMETRY,
    ),
    "idle iterations do not count": (LOOP, "time += skipped + 1", "time += 1", RUNTIMES),
    "steps that could be accepted are skipped": (
        "impl/simulator/skipping.py",
        "(2**octave - 0.5)",
        "(2**octave * 1.5)",
        "tests/impl/test_skipping.py",
    ),
    "angle 0 has single mass": (
        "impl/chain/levels.py",
        "np.bincount(np.arange(r + 1) % modulus) / (r + 1)",
        "np.ones(modulus) / modulus",
        RUNTIMES,
    ),
    "a missed target is a long time": (
        "impl/chain/chain.py",
        "np.where(can_miss, np.inf, x)",
        "np.where(can_miss, 1e18, x)",
        RUNTIMES,
    ),
    "the target is assumed perfect": (
        "model/landscape.py",
        "return best.loss\n",
        "return (0, 0)\n",
        GEOMETRY,
    ),
    "a harmonic draw never rejects": (
        "impl/usercode/laws.py",
        "(streams.uniform(stream) * length < first) & ",
        "",
        PROGRAMS,
    ),
    "a large binomial forgets its median": (
        "impl/usercode/laws.py",
        "count + n + 1,",
        "count + n,",
        PROGRAMS,
    ),
    "a path's chance forgets the earlier draws": (
        "impl/usercode/tape.py",
        'before["chance"] * (',
        "(",
        PROGRAMS,
    ),
    "two paths to one state count once": (
        "impl/usercode/explorer.py",
        "- 1] += path_chance(tape)",
        "- 1] = path_chance(tape)",
        PROGRAMS,
    ),
    "a mutation's chain selects strictly": (
        "impl/chain/sparse.py",
        "offspring > np.repeat",
        "offspring >= np.repeat",
        PROCESSES,
    ),
    "a setting's parts wrap the bend modulo r": (
        "model/parts.py",
        "| 0) % (r + extra[gene])",
        "| 0) % r",
        PROCESSES,
    ),
    "compiled integers wrap around": (
        "impl/usercode/allowed/limits.py",
        "return bool(instructions.product_overflows(left, right))",
        "return False",
        "tests/impl/test_allow_list.py",
    ),
    "a process's start counts as a step": (
        "impl/usercode/sampler.py",
        'own["taken"] = 0',
        'own["taken"] = 1',
        PROCESSES,
    ),
    "a lower bound is checked as an upper one": (
        "checks/growth/curves.py",
        "logs=-self.logs, sign=-self.sign",
        "sign=-self.sign",
        "tests/checks/test_growth.py",
    ),
    "a censored quantile passes for a measured one": (
        "checks/growth/quantiles.py",
        "bool(complete <= rank)",
        "False",
        "tests/checks/test_fit_and_quantiles.py",
    ),
    "censoring is ignored": (
        "checks/growth/points.py",
        "if censored := [point for point in points if point.censored]:",
        "if censored := []:",
        "tests/checks/test_growth.py",
    ),
    "a term of the loss formula is lost": (
        "theory/formulas.py",
        "width + c, 2 - width - c)",
        "width + c)",
        "loss-formula",
    ),
    "a wrong branch of arctan": (
        "theory/formulas.py",
        "sympy.atan2(sympy.sin(end), sympy.cos(end) - symbolic(bias))",
        "sympy.atan2(sympy.sin(end), abs(sympy.cos(end) - symbolic(bias)))",
        "bend-optimum",
    ),
    "the printed gap law": (
        "theory/gaps.py",
        "(1 - share) ** (t - 1)",
        "(1 - share) ** t",
        "gap-law-corrected",
    ),
    "the exact harmonic law falls too fast": (
        "theory/steps.py",
        "-symbolic(Fraction(exponent))",
        "-symbolic(Fraction(2 * exponent))",
        "lemma-3.1",
    ),
    "a bend that is too small costs nothing": (
        "theory/formulas.py",
        "greatest(offset, width - c, c - width)",
        "greatest(offset, width - c)",
        "lemma-3.2-corrected",
    ),
    "a gap too many": ("theory/gaps.py", "t + order - 1", "t + order", "gap-mean"),
    "the rate counts a gene too many": (
        "model/setting.py",
        '(setting.dimension + (setting.algorithm == "bina"))',
        '(setting.dimension + 1 + (setting.algorithm == "bina"))',
        "theorem-3.4-potential-corrected",
    ),
    "the simulated harmonic law falls too fast": (
        "impl/operators.py",
        'power_law(Fraction(1), "harmonic")',
        'power_law(Fraction(11, 10), "harmonic")',
        "theorem-3.4",
    ),
    "online selection prefers mistakes": (
        LOOP,
        "= wrong_after <= wrong,",
        "= wrong_after >= wrong,",
        "theorem-4.1-drift",
    ),
    "a round allows one error more": (
        LOOP,
        "fits = wrong <= evaluation.errors",
        "fits = wrong <= evaluation.errors + 1",
        "table-1-quality",
    ),
    "the exact harmonic law falls much too fast": (
        "theory/steps.py",
        "-symbolic(Fraction(exponent))",
        "-symbolic(Fraction(3 * exponent))",
        "lemma-3.1-remark",
    ),
    "local steps are harmonic": (
        "papers/fww2024/section_2_local_mutation.py",
        'replace(setting, operator="local")',
        "setting",
        "local-na-slow",
    ),
    "a state is kept one iteration early": (
        "impl/runs.py",
        "at[kept] < before",
        "at[kept] <= before",
        "tests/checks/test_fixed_times.py",
    ),
    "a run goes on after it met the target": (
        "impl/chain/levels.py",
        "going = np.where(self.on_target, 0, law)",
        "going = law",
        "tests/checks/test_fixed_times.py",
    ),
    "an obstruction needs only one term to fail": (
        "checks/drift/obstruction.py",
        "and all(precise",
        "and any(precise",
        "tests/checks/test_potentials.py",
    ),
    "a bias gene stands for half its value": (
        "theory/grid.py",
        'Fraction(2 * genes["bias"], r) - 1',
        'Fraction(genes["bias"], r) - Fraction(1, 2)',
        "straight-bend-preference",
    ),
    "online selection forgives any mistake": (
        LOOP,
        "= wrong_after <= wrong,",
        "= wrong_after <= wrong + time,",
        "online-fraction",
    ),
    "the ReLU network always takes the minimum": (
        "papers/fww2024/section_2_model.py",
        "-1 if bend <= np.pi / 2 else 1",
        "-1",
        "relu-network",
    ),
}


@pytest.mark.parametrize("name", BUGS)
def test_the_suite_catches(name, tmp_path):
    *edit, judge = BUGS[name]
    # It must be the wrong value that is seen, and not a copy that fails to run.
    if judge.startswith("tests/"):
        line = ["pytest", judge, "-x", "-q", "--tb=line", "-p", "no:cacheprovider"]
        done = run_with(edit, line, tmp_path)
        assert done.returncode == 1, done.stdout
        assert "assert" in done.stdout or ": Failed: " in done.stdout
    else:
        (outcome,) = outcomes_with(edit, [judge], tmp_path)
        assert outcome["verdict"] in ("refuted", "contradicted", "error")
        assert "The check raised" not in outcome["summary"]
