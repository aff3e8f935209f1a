"""Each rule of the kernel gives what it should, and refuses a wrong use."""

import copy
from fractions import Fraction as F

import pytest
from solving import largest_share_of_work_limit

from neurodrift.papers.fww2024.theorem_4_2.printed_drift import _towards_the_optimum
from neurodrift.theory import (
    BINA, ONLINE_NA, Function, H, Refused, Statement, Theorem, algebra, all_of, angle, argue, bend,
    c, have, implies, indicator, induction, integer, known, length, p, r, real, rewrite, sum_over,
    term_by_term, time_at_least, time_at_most, unfold,
)  # fmt: skip
from neurodrift.theory.display.transcript import list_steps
from neurodrift.theory.kernel import models, rules
from neurodrift.theory.kernel.operators import Operator

x = real("x")
y = real("y")
n = integer("n")
k = integer("k")
phi = angle.value
SETTING = all_of(r >= 1, p > 0, p < 1, c > 0, c < 1)
# Targets that every state meets, and that none does.
ALWAYS = phi >= 0
NEVER = phi < 0


def some_theorem():
    """Return a theorem that is true only since n is an integer."""
    return have(n > 0, n >= 1)


def made_up_model():
    return models.Model("a fake", (angle,), 0 * phi, all_of())


def circular_term():
    """Return a term whose operator defines it as itself plus 1."""
    liar = Operator("liar", "", (), definition=lambda body, k: liar.over((k,), body) + 1)
    return liar.over((k,), k)


WRONG_USES = {
    "a theorem made by hand": lambda: Theorem(object(), x > x, None, (), None),
    "a theorem changed": lambda: setattr(some_theorem(), "formula", x > x),
    "a theorem copied with a change": lambda: copy.copy(some_theorem()),
    "a term changed": lambda: setattr(x > 0, "op", "<"),
    "a formula as a premise": lambda: have([], x > 0, x > 0),
    "a number as a goal": lambda: rules.follows(x + 1),
    "a false goal": lambda: have(x > 0, x >= 1),
    "a float": lambda: x <= 0.1,
    "a chained comparison": lambda: 0 < x < 1,
    "a formula as a number": lambda: (x > 0) + 1,
    "a reserved name": lambda: integer("#0"),
    "a negative power": lambda: x**-1,
    "a product in a linear step": lambda: have([x > 0, y > 0], x * y > 0),
    "false algebra": lambda: algebra(x * x > 1, x > 1),
    "cancelling a zero": lambda: have([], x / x == 1),
    "cancelling a zero in algebra": lambda: algebra([], x / x == 1),
    "a real for an integer": lambda: some_theorem().at({n: F(1, 2)}),
    "a value for what is no variable": lambda: some_theorem().at({n > 0: n > -5}),
    "rewriting an integer as a real": lambda: rewrite(sum_over(k, 1, n, k), {n: x}),
    "rewriting without the equation": lambda: have([], H == H.at({r: n}), rewrite(H, {r: n})),
    "two functions of one name": lambda: have(
        [], Function("f(<0>)", "", abs)(x) == Function("f(<0>)", "", float)(x)
    ),
    "a real bound of a sum": lambda: sum_over(k, 1, x, k),
    "a sum over the reals": lambda: sum_over(x, 1, n, x),
    "unfolding a variable": lambda: unfold(x),
    "unfolding a time": lambda: unfold(BINA.time(NEVER)),
    "unfolding an operator of one's own": lambda: unfold(circular_term()),
    "unfolding a model of one's own": lambda: unfold(made_up_model().next(phi)),
    "a mean over other variables": lambda: BINA.next_operator.over((n, k), n),
    "a model changed": lambda: setattr(BINA, "domain", all_of()),
    "a model's method changed": lambda: setattr(BINA, "next", lambda potential: potential - 1),
    "a gene changed": lambda: setattr(bend, "modulus", r),
    "a number as a target": lambda: BINA.time(BINA.loss),
    "a number as a statement": lambda: Statement(then=x, cases={}),
    "a hypothesis outside a list": lambda: Statement(given=x > 0, then=x > 0, cases={}),
    "induction over the reals": lambda: induction(x, 0, (x <= 0) | (x >= 1)),
    "induction from the variable itself": lambda: induction(n, n + 0, n == n),
    "induction from a real": lambda: induction(n, F(1, 2), n > 0),
    "induction without its start": lambda: induction(n, 0, n >= 1),
    "induction without its step": lambda: induction(n, 0, n <= 5),
    "a textbook theorem of one's own": lambda: known("Everything holds"),
    "drift in a model of one's own": lambda: time_at_most(made_up_model(), SETTING, ALWAYS, 0 * x),
    "drift in one state": lambda: time_at_most(BINA, SETTING & (phi == 0), phi == 0, 0 * x),
    "a rate that is no probability": lambda: time_at_most(BINA, r >= 1, ALWAYS, 0 * x),
    "a negative potential": lambda: time_at_most(BINA, SETTING, ALWAYS, 0 * x - 1),
    "a potential without drift": lambda: time_at_most(BINA, SETTING, phi == 0, phi),
    "a potential left on the target": lambda: time_at_least(BINA, SETTING, ALWAYS, 0 * x + 1),
    "a potential that falls fast": lambda: time_at_least(BINA, SETTING, phi == 0, 1000 * phi),
    "a time without its drift": lambda: have(SETTING, BINA.time(phi == 0) <= 1000),
    "one model's time for another's": lambda: have([], BINA.time(NEVER) == ONLINE_NA.time(NEVER)),
}


@pytest.mark.parametrize("name", WRONG_USES)
def test_the_kernel_refuses_a_wrong_use(name):
    with pytest.raises(Refused):
        WRONG_USES[name]()


def test_the_kernel_accepts_right_uses_of_the_same_rules():
    assert some_theorem().at({n: k + 1}).formula is implies(k + 1 > 0, k + 1 >= 1)
    assert have(x != 0, x / x == 1).then is (x / x == 1)
    assert algebra([x * x > 1, x > 0], x > 1).then is (x > 1)
    assert induction(n, 1, n >= 1).then is (n >= 1)
    assert have(r == n, H == H.at({r: n}), rewrite(H, {r: n})).then is (H == H.at({r: n}))
    at_once = time_at_most(BINA, SETTING, ALWAYS, 0 * x)
    assert at_once.then is (BINA.is_finite(ALWAYS) & (BINA.time(ALWAYS) <= 0 * x))


def test_a_lower_bound_on_an_infinite_time_proves_nothing():
    """Otherwise a time would be at least every number, itself plus 1 included."""
    constant = Statement(then=BINA.next(x) == x, cases={})
    bound = time_at_least(BINA, SETTING, NEVER, x, argue("A mean of a constant", "", constant))
    with pytest.raises(Refused):
        have([SETTING, BINA.on_grid], x > x, bound.at({x: BINA.time(NEVER) + 1}))


def test_term_by_term_derives_the_gauss_sum_and_no_smaller_bound():
    total = sum_over(k, 1, n, k)

    def at_most(bound):
        return term_by_term(n >= 0, total <= bound, partial=lambda j: j * (j + 1) / 2)

    assert at_most(n * (n + 1) / 2).then.args[0] is total
    with pytest.raises(Refused):
        at_most(n * n / 2)


def test_what_is_taken_on_trust_stays_in_the_transcript():
    prose = argue("A leap", "", Statement(then=indicator(x > 0) <= length, cases={}))
    hidden = rules.label("Outer", "", have([], x == x, prose.at({x: y})))
    steps = list_steps(hidden)
    assert [(step.note.kind, step.rests_on) for step in steps] == [("prose", ()), ("lemma", (1,))]


def test_a_lemma_that_mixes_integers_and_reals_is_far_from_the_solvers_limit():
    steps = list_steps(_towards_the_optimum())
    queries = [query for step in steps for _, query in step.queries]
    assert largest_share_of_work_limit(queries, seeds=range(3)) < 1 / 20
