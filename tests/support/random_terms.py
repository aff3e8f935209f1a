"""Hypothesis strategies for random terms of the kernel, in a real x and an integer n."""

from hypothesis import strategies as st

from neurodrift.theory.kernel import terms

X = terms.real("x")
N = terms.integer("n")

small_fractions = st.fractions(-4, 4, max_denominator=6)


def arithmetic_on(parts):
    """Return strategies that apply one arithmetic operation to terms from `parts`."""
    return [
        st.builds(terms.apply, st.sampled_from(["+", "-", "*", "/", "min", "max"]), parts, parts),
        st.builds(terms.apply, st.sampled_from(["minus", "abs", "floor", "ceiling"]), parts),
        st.builds(lambda part: part**2, parts),
    ]


def _any_operation_on(parts):
    """Return a strategy that also cancels quotients, distinguishes cases and defines names."""
    comparisons = st.builds(terms.apply, st.sampled_from(terms.RELATIONS), parts, parts)
    connectives = st.sampled_from(["and", "or", "implies", "iff"])
    conditions = comparisons | st.builds(terms.apply, connectives, comparisons, comparisons)
    return st.one_of(
        *arithmetic_on(parts),
        st.builds(lambda divisor, factor: divisor * factor / divisor, parts, parts),
        st.builds(lambda condition, part: terms.indicator(~condition) * part, conditions, parts),
        st.builds(terms.either, conditions, parts, parts),
        st.builds(lambda part: terms.define("D", "", part).at({X: N + 1, N: N - 1}), parts),
    )


_leaves = st.sampled_from([X, N]) | small_fractions.map(terms.as_term)
number_terms = st.recursive(_leaves, _any_operation_on, max_leaves=8)
