"""Lemma 3.1: a harmonic step has a length in (a, b] with a chance of at least (ln(b/a) − 1/a)/H.

A mutation's step has the length ℓ in 1..r with the chance 1/(ℓH), where H is the r-th harmonic
number. The proof compares the sum of the 1/ℓ with a telescoping sum of logarithms. The lemma holds
as the paper prints it, and so does the remark after it, that a range of Ω(r) lengths has the chance
Ω(1/log r).

1. `claims`: the lemma and the remark, each with its proof.
"""
