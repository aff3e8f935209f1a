"""The figures of Table 1 in Fischer, Warwicker and Witt (GECCO 2024, CC BY 4.0).

The table compares the paper's two algorithms, the NA and BINA, as they train a neuron on points of
the circle that arrive one by one.
"""

SIZES = range(400, 4001, 400)  # the resolutions r. A run sees k = r/2 points.
PUBLISHED_RUNS = 100  # at each size

# By algorithm and column, the figures in the order of SIZES. "time" and "sd" are the mean and the
# standard deviation of the iterations. "correct" is the mean number of the k points that the final
# neuron gets right, and "true_fitness" its mean fitness on the whole circle.
PUBLISHED = {
    "na": {
        "time": (1848, 3447, 6830, 8030, 9421, 11466, 14085, 15193, 17282, 19402),
        "sd": (4424, 4657, 7013, 8614, 8221, 11934, 14141, 13111, 18460, 19238),
        "correct": (199.25, 399.41, 599.30, 799.27, 999.33,
                    1199.29, 1399.34, 1599.31, 1799.36, 1999.33),
        "true_fitness": (.9888, .9950, .9964, .9969, .9979, .9982, .9985, .9986, .9989, .9990),
    },
    "bina": {
        "time": (693, 1218, 1221, 1825, 1868, 2327, 2345, 2728, 3009, 3462),
        "sd": (826, 1856, 632, 1574, 1109, 1661, 998, 1267, 1154, 1688),
        "correct": (198.58, 398.44, 598.56, 798.46, 998.53,
                    1198.56, 1398.50, 1598.41, 1798.57, 1998.55),
        "true_fitness": (.9853, .9924, .9952, .9960, .9970, .9976, .9980, .9980, .9984, .9986),
    },
}  # fmt: skip

# How far the table's rounding can have moved a figure of each column.
ROUNDING_ERROR = {"time": 0.5, "correct": 0.005, "true_fitness": 0.00005}
