"""Claims, the ways to check them, and their verdicts.

A claim is a statement together with a function that checks it. That function takes an `Effort`,
and returns a `Finding`: a verdict with its evidence.

What `verify` does, in order:

    request          parses the options
    registry         loads the claims, and has the decorator that makes one
    workers          runs their functions
    dependencies     checks the claims that they use, and leaves none stronger than one it uses
    bounds           merges the claims' proved bounds with the times that they measured
    verification     compares each verdict with the one that its claim expects

What a claim's function works with:

    effort, finding  its argument and its result
    search           `for_all`, which tries a statement on every case of a finite range
    comparison       decides one such case
    measuring        findings from commands' results, by growth_finding and drift_finding
    ratios           findings from comparisons of mean runtimes
    proving          findings from proofs that theory/kernel checks, described by proof_evidence
    proved_bounds    the values of a statement's bounds, for the table that `bounds` merges
    orders           the range that a formal statement must cover, and its orders of growth
    objections       what speaks against a formal statement when it is evaluated on numbers
"""
