"""The proof kernel: the code that a proof has to trust, besides the solver z3.

Read it in this order. docs/reference/kernel.md says how each part is tested.

    terms       the language: numbers and formulas without quantifiers
    operators   terms that bind variables, such as sums
    statement   what a claim says: hypotheses, a conclusion and test cases
    functions   the elementary functions, and the textbook theorems about them
    models      the algorithms, each defined by its mean over one iteration
    query       the translation of formulas to SMT-LIB
    solver      the call of z3
    rules       the rules of inference, which alone can make a `Theorem`
"""
