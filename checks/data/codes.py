"""Groups the rows of a table by codes.

An array of codes has a whole number from 0 on for each row. Rows with equal codes belong together.
"""

import numpy as np

from neurodrift.impl.arrays import Floats, Ints


def encode(entries: Ints | Floats) -> Ints:
    """Return codes without gaps: for each entry, how many distinct entries are smaller."""
    codes: Ints = np.unique(entries, return_inverse=True)[1]
    return codes


def encode_pairs(codes: Ints, entries: Ints | Floats) -> Ints:
    """Return codes without gaps for the rows' pairs (code, entry), in lexicographic order."""
    entry_codes = encode(entries)
    return encode(codes * (entry_codes.max(initial=0) + 1) + entry_codes)


def split_by_code(rows: Ints, codes: Ints) -> list[Ints]:
    """Return an array of `rows` for each code, in rising order of code. rows[i] has codes[i]."""
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(np.diff(codes[order])) + 1
    return np.split(rows[order], starts)


def varies_within(codes: Ints, groups: Ints) -> bool:
    """Return whether some rows have the same entry in `groups`, and different codes."""
    return len(np.unique(encode_pairs(codes, groups))) > len(np.unique(groups))


def mean_by_code(quantities: Floats, weights: Ints, codes: Ints) -> Floats:
    """Return for each row the weighted mean of the quantities over all rows with its code."""
    means: Floats = np.bincount(codes, weights * quantities) / np.bincount(codes, weights)
    return means[codes]
