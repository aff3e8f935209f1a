"""Names for the types of the values that claims exchange with neurodrift.

A collection of claims imports only public names, and the classes of results are not among them.
So the type checker sees `Any` for a result, and the name tells the reader which result it is.
"""

from typing import Any, TypeAlias

from neurodrift.theory import Term

# What `effort.simulate` returns. Its `rows` have one entry for each resolution, or problem size.
Simulation: TypeAlias = Any
# The runs at one resolution `r`: their number `runs`, their `times`, `mean`, `sd`, `ci` and so on.
Row: TypeAlias = Any
# What `effort.drift` returns. Its `rows` have one entry for each resolution.
Drift: TypeAlias = Any

# One row of a table in the report, by column.
TableRow: TypeAlias = dict[str, Any]
# Values for the variables of a statement.
Case: TypeAlias = dict[Term, Any]

# What `for_all` checks in each case: the left side, a relation such as "<=", and the right side.
Comparison: TypeAlias = tuple[Any, str, Any]
# The same, with each side preceded by the name that a refutation calls it.
NamedComparison: TypeAlias = tuple[str, Any, str, str, Any]
