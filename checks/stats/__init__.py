"""The confidence intervals and statistical tests that the checks share.

`summary` sums up a sample of runtimes, with intervals for a mean and for a ratio of means.
`runtimes` tests whether runtimes, some of them censored, follow a given law. `histograms` tests
whether counts in bins follow given probabilities.
"""
