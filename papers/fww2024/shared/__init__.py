"""What several results of the paper share. This package holds no claim.

For statements and proofs:

- `constants`: the problems, biases and resolutions at which claims are checked.
- `symbols`: the variables, errors and hypotheses for one neuron on Fraction_c.
- `printed_theorems`: the ranges and the times that the paper's theorems speak of.
- `printed_symbols`: the further symbols that the paper's own steps need.
- `sines`: the signs and the order of sines.
- `harmonic_numbers`: they grow, and are about the logarithm.
- `values`: the mean over a mutation, as a sum over the values that it reaches.
- `jumps`: the chance that a gene jumps into a range, and that it stays.

For the checks on numbers:

- `refutations`: the search for a counterexample to a printed statement.
- `explicit_bounds`: a proved bound beside exact and simulated times.
- `setting_names`: a setting in the paper's words.
- `words`: a measured claim's words must name what it checks.
- `orders`: claims that a measured time has some order of growth.
- `ratios`: comparisons of two algorithms' measured times.
- `confidence`: the confidence interval for a share of trials.
- `type_names`: names for the types of results.
"""
