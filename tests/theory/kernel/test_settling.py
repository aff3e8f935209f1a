"""The rule `time_once_settled` sorts the moves as the points do, and refuses each wrong use."""

from fractions import Fraction as F

import pytest
from cases import ERROR_RATE
from scipy import stats

import neurodrift
from neurodrift.theory import (
    ONLINE_LOCAL_NA, Crossing, H, Neuron, Refused, all_of, angle, ceiling, fraction_arcs, have,
    indicator, once_settled, online, p, r, rewrite, time_once_settled, unfold, value,
)  # fmt: skip

(LOCAL_ANGLE,) = ONLINE_LOCAL_NA.genes
phi = angle.value
child = angle.child
L = ONLINE_LOCAL_NA.loss
STEPS = ceiling((L - 1) / 2)  # to the target L ≤ 1
ANY_RATE = all_of(r >= 1, p >= 0, p <= 1)
NO_CROSSING = Crossing(0, 0, wait=0)


def use_at_once(given=ANY_RATE, target=phi >= 0, potential=0 * p, top=0, crossing=NO_CROSSING):
    """Use the rule for a target that every state meets, so that only its conditions can fail."""
    return time_once_settled(given, target, potential, top=top, crossing=crossing)


def use_at_size(size, crossing, top=None, gene=LOCAL_ANGLE):
    """Use the rule as Theorem 4.1 does, at one resolution and the rate 1."""
    given = (r == size) & (p == 1)
    mean = gene.mean(once_settled(2 * STEPS, crossing))
    _, definition = unfold(mean).formula.args
    facts = [unfold(mean), rewrite(definition, {p: 1})]
    top = size if top is None else top
    return time_once_settled(given, L <= 1, 2 * STEPS, *facts, top=top, crossing=crossing)


WRONG_USES = {
    "a hypothesis on the state": lambda: use_at_once(given=ANY_RATE & (phi == 0)),
    "a hypothesis on the offspring": lambda: use_at_once(given=ANY_RATE & (child == 0)),
    "a top that depends on the state": lambda: use_at_once(top=phi),
    "a top that depends on the offspring": lambda: use_at_once(top=abs(child)),
    "a crossing from every angle": lambda: use_at_once(crossing=Crossing(phi, 0, 1)),
    "a crossing to every angle": lambda: use_at_once(crossing=Crossing(0, child, 1)),
    "a wait that depends on the state": lambda: use_at_once(crossing=Crossing(0, 1, phi)),
    "a crossing that is a tuple": lambda: use_at_once(crossing=(0, 1, 1)),
    "a potential that the mean would capture": lambda: use_at_once(potential=0 * child),
    "a target that names the offspring": lambda: use_at_once(target=(phi >= 0) | (child > 0)),
    "a negative wait": lambda: use_at_once(crossing=Crossing(0, 1, -1)),
    "a negative potential": lambda: use_at_once(potential=0 * p - 1),
    "a rate that is no probability": lambda: use_at_once(given=r >= 1),
    "a potential without drift": lambda: use_at_once(target=phi == 0),
    "a top below the potential": lambda: use_at_size(8, NO_CROSSING, top=7),
    "an odd r without a crossing": lambda: use_at_size(5, NO_CROSSING),
    "a wait that is too short": lambda: use_at_size(5, Crossing(2, 1, F(99, 10))),
    "a crossing that is another move": lambda: use_at_size(5, Crossing(3, 2, 10)),
    "a crossing outwards": lambda: use_at_size(5, Crossing(1, 2, 10)),
    "the drift of harmonic steps": lambda: use_at_size(8, NO_CROSSING, gene=angle),
}


@pytest.mark.parametrize("name", WRONG_USES)
def test_the_rule_refuses_a_wrong_use(name):
    with pytest.raises(Refused):
        WRONG_USES[name]()


@pytest.mark.parametrize(
    ("size", "crossing"), [(8, NO_CROSSING), (5, Crossing(2, 1, 10)), (3, Crossing(0, 1, 6))]
)
def test_the_rule_accepts_the_right_uses_beside_them(size, crossing):
    theorem = use_at_size(size, crossing)
    bound = r * H / 2 + crossing.wait + size
    given = [r == size, p == 1, ONLINE_LOCAL_NA.on_grid]
    assert have(given, ONLINE_LOCAL_NA.time(L <= 1) <= bound, theorem)
    assert use_at_once(top=1, crossing=Crossing(r, r - 1, 5))


def test_a_number_that_changes_between_reads_proves_nothing_false():
    numerators = iter([5])

    class Shrinking(F):
        numerator = property(lambda self: next(numerators, 0))

    theorem = use_at_once(potential=5, top=Shrinking(5))
    _, time_is_bounded = theorem.then.args
    assert value(time_is_bounded.args[1], {r: 1}) == F(11, 2)


def count_cells_against(size, old, new):
    """Return the shares of the circle that count against the offspring alone, and the parent."""
    half = fraction_arcs(F(1, 2))
    parent, offspring = ([Neuron(F(2 * gene, size), F(0), F(1, 2))] for gene in (old, new))
    points = [F(2 * k + 1, 4 * size) for k in range(4 * size)]  # one in each of 4r equal cells
    against_offspring = sum(not online.is_accepted(half, parent, offspring, [x]) for x in points)
    against_parent = sum(not online.is_accepted(half, offspring, parent, [x]) for x in points)
    return F(against_offspring, len(points)), F(against_parent, len(points))


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 6, 7, 10])
@pytest.mark.parametrize("wait_per_size", [0, 1, 2])
def test_a_move_is_settled_just_as_the_points_say(size, wait_per_size):
    """A move is sure to be accepted if it lowers a potential even where that is the worst case."""
    wait = wait_per_size * size
    for old in range(size + 1):
        for new in {(old - 1) % size, (old + 1) % size} - {old}:
            alpha, beta = count_cells_against(size, old, new)
            crossing = Crossing(old % size, new, wait)
            case = {r: size, phi: old, child: new}
            is_accepted = value(once_settled(indicator(phi == old), crossing), case) == 0
            is_rejected = value(once_settled(indicator(phi == new), crossing), case) == 0
            assert is_accepted == (alpha == 0 or 2 * wait * (beta / 2 - alpha) >= 1)
            assert is_rejected == (beta == 0 and alpha >= F(2, size))


@pytest.mark.parametrize("rate", ["1/10", "1"])
def test_the_rules_bound_holds_for_simulated_runs_from_every_start(rate):
    setting = neurodrift.Setting(
        algorithm="na", problem="half", operator="local", evaluation="online", rate=rate
    )
    sizes = [3, 5, 6, 7, 8]
    z_score = stats.norm.isf(ERROR_RATE / sum(sizes))
    for size in sizes:
        wait = 2 * size if size % 2 else 0
        bound = value(r * H / 2 + wait + r / F(rate), {r: size})
        for start in range(size):
            (row,) = neurodrift.simulate(setting, size, runs=400, start=[start]).rows
            assert row.mean <= bound + z_score * row.error
