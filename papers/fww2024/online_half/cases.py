"""The resolutions and angles on which the prose steps about online Half are tested.

A prose step is taken on trust, so its cases go up to large sizes. The angle φ lives on a cycle of r
values, with its optimum at r/4 and the opposite of that at 3r/4. Whether these two are angles, and
how many best angles there are, depends on r modulo 4.
"""

from neurodrift.theory import either, floor, log_spread, r, whole_numbers

LARGEST_SMALL_SIZE = 16
IS_SMALL = r <= LARGEST_SMALL_SIZE  # where a costly step can afford more values of its variables


def resolutions_up_to(largest: int, draws: int) -> list[object]:
    """Return test values for r above the small ones: a seeded sample, and the last four.

    So each residue modulo 4 occurs at the largest size. The sample has `draws` + 2 values.
    """
    sample = log_spread(LARGEST_SMALL_SIZE + 1, largest - 4, draws)
    return [sample, whole_numbers(largest - 3, largest)]


# The angles are dense on both sides of the optimum and of its opposite, and include 0 and r. Up to
# r = 16 they are all angles.
SOME_ANGLES = [
    log_spread(r / 4, 0, draws=3),
    log_spread(floor(r / 4) + 1, r / 2, draws=3),
    log_spread(3 * r / 4, floor(r / 2) + 1, draws=3),
    log_spread(floor(3 * r / 4) + 1, r, draws=3),
]

# An online time costs a simulation for each start, of up to r² steps a run. So only one r is large,
# and above the small sizes only one start is tried, next to the optimum's opposite.
SIMULATED_SIZES = [whole_numbers(17, 20), 203]
_FAR_ANGLE = floor(3 * r / 4)
SIMULATED_STARTS = whole_numbers(either(IS_SMALL, 0, _FAR_ANGLE), either(IS_SMALL, r, _FAR_ANGLE))
