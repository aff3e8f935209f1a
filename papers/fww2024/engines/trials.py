"""The settings in which the simulator is tried, with one or more of each kind that a claim uses.

A *trial* is an algorithm at one resolution r, with a cap on its iterations and perhaps a start. By
default, a `Setting` is BINA without bias on Quarter, with harmonic steps at the printed rate, until
the best point of the grid.

The numbers of runs are those of the quick profile. They are chosen so that each kind has a trial
that sees an error of 10% in the times. The other trials are there for the last genes, for a stall
or for a size. The caps cut off the longest runs, which cost much and tell little.
"""

from dataclasses import KW_ONLY, dataclass, replace
from functools import partial

from neurodrift import Process, Setting

from ..outlook.evolving_topology import ADDING_AND_DROPPING
from ..outlook.self_adjusting import STRICT_RULE
from ..outlook.two_neurons import TWO_NEURONS, WITH_RESTARTS
from ..outlook.variants import ONE_PLUS_FOUR, one_gene
from .literal import variants
from .literal.algorithm import Algorithm
from .literal.sampling import InRounds, Online

_DEFAULT_CAP = 10**7


@dataclass(frozen=True)
class Trial:
    """What is simulated, and what it is held against.

    Args:
        name: what the tables call it.
        setting: the algorithm, or for a process the setting that has its genes and its target.
        r: the resolution.
        cap: the most iterations of a run. None leaves that to the simulator's default.
        runs: how many literal runs are made, or how many simulated ones if the law is exact.
        literal: the literal algorithm that makes those runs, or None for the literal chain.
        start: the first genes, if they are not uniform.
        process: what is simulated in place of the setting.
        simulated_per_literal: the ratio of the numbers of runs. The cheaper side makes more.
    """

    name: str
    setting: Setting
    r: int
    _: KW_ONLY
    cap: int | None
    runs: int = 12_000
    literal: type[Algorithm] | None = None
    start: tuple[int, ...] | None = None
    process: Process | None = None
    simulated_per_literal: float = 4

    @property
    def place(self) -> str:
        """The name with the resolution, such as "BINA, r = 2^60"."""
        is_large_power = self.r > 64 and self.r.bit_count() == 1
        size = f"2^{self.r.bit_length() - 1}" if is_large_power else str(self.r)
        return f"{self.name}, r = {size}"

    @property
    def most_iterations(self) -> int:
        """The cap that is in force."""
        return self.cap or _DEFAULT_CAP


_BINA = Setting()
_BIASED = Setting(bias="1/2")
_FIXED_ANGLE = Setting(angle="optimal")
_FREE_BINA = Setting(problem="half", bias="free")
_ON_THIRD = Setting(problem="fraction:1/3")
_ON_SPHERE = Setting(problem="half", dimension=3, tolerance="2/r")
_NA = Setting(algorithm="na", problem="half")
_LOCAL_NA = replace(_NA, operator="local")
_FREE_NA = Setting(algorithm="na", bias="free")

# Here the literal chain gives the exact law. The exact solver is tried on the same settings.
SMALL = [
    Trial("BINA", _BINA, 16, cap=400),
    Trial("BINA, no optimum on the grid", _BINA, 10, cap=300),
    Trial("BINA, Half, rate 1/2", Setting(problem="half", rate="1/2"), 12, cap=300),
    Trial("BINA, Fraction 1/3, rate 5/6", replace(_ON_THIRD, rate="5/6"), 9, cap=300),
    Trial("BINA, tolerance 1/r", Setting(tolerance="1/r"), 16, cap=300),
    Trial("BINA, until f > 1 − c", Setting(tolerance="1/4 - 1/(2r)"), 16, cap=200),
    Trial("BINA, local", Setting(operator="local"), 8, cap=500),
    Trial("BINA, power law 1.5", Setting(operator="power-law:1.5"), 12, cap=300),
    Trial("BINA, fixed angle", _FIXED_ANGLE, 7, cap=200),
    Trial("BINA, bias 1/2", _BIASED, 12, cap=300),
    Trial("BINA, bias 9/10", Setting(bias="9/10"), 12, cap=300),
    Trial("BINA, bias −99/100", Setting(bias="-99/100"), 12, cap=300),
    Trial("BINA, free bias", _FREE_BINA, 6, cap=300),
    Trial("BINA, from a start, cut off early", _BINA, 16, cap=60, start=(16, 15)),
    Trial("BINA, one iteration", _BINA, 16, cap=1, runs=30_000, start=(10, 1)),
    Trial("NA, Half", _NA, 4, cap=100, runs=20_000),
    Trial("NA, Half, local", _LOCAL_NA, 64, cap=400),
    Trial("NA, Fraction 2/5", replace(_NA, problem="fraction:2/5"), 50, cap=200),
    Trial("NA, free bias", _FREE_NA, 16, cap=300),
    Trial("NA, free bias, tolerance 2/r", replace(_FREE_NA, tolerance="2/r"), 16, cap=200),
    Trial("NA, free bias, local", replace(_FREE_NA, operator="local"), 8, cap=400),
]

_standard = partial(Trial, literal=Algorithm)
_FAR_AWAY = (5 * 2**57, 2**50)  # at r = 2^60, a thin neuron on a plateau, opposite the quadrant

# These sizes are too large for the literal chain.
LARGE = [
    _standard("BINA", _BINA, 2**60, cap=11_500, runs=330),
    _standard("BINA, tolerance 2/r", Setting(tolerance="2/r"), 12_000, cap=900, runs=1800),
    _standard("BINA, Fraction 1/3", replace(_ON_THIRD, rate="2/3"), 2**20, cap=1200, runs=1200),
    _standard("BINA, power law", Setting(operator="power-law:1.07"), 2**20, cap=1600, runs=900),
    _standard("BINA, fixed angle", _FIXED_ANGLE, 2**60, cap=5500, runs=600),
    _standard("BINA, bias 1/2", _BIASED, 2**32, cap=3600, runs=600),
    _standard("BINA, free bias", replace(_FREE_BINA, tolerance="2/r"), 2**32, cap=3200, runs=600),
    _standard(
        "BINA, three dimensions",
        _ON_SPHERE,
        2**6,
        cap=250,
        runs=8400,
        simulated_per_literal=1 / 4,
    ),
    _standard(
        "BINA, three dimensions, near the optimum",
        _ON_SPHERE,
        2**28,
        cap=300,
        runs=400,
        start=(2**27 + 9, 2**26 - 3, 2**27 + 5),
        simulated_per_literal=1 / 4,
    ),
    _standard(
        "BINA, bias −99/100, cut off early", Setting(bias="-99/100"), 2**32, cap=200, runs=500
    ),
    _standard("BINA, one iteration", _BINA, 2**60, cap=1, runs=20_000, start=_FAR_AWAY),
    _standard("BINA, one iteration from any start", _BINA, 2**60, cap=1, runs=5000),
    _standard("NA, Half", _NA, 2**60, cap=None, runs=550),
    _standard("NA, Half, local", _LOCAL_NA, 2**12, cap=9000, runs=20, start=(3 * 2**10,)),
    _standard("NA, Quarter", Setting(algorithm="na"), 2**60, cap=500, runs=16_000),
    _standard("NA, free bias", _FREE_NA, 2**32, cap=2800, runs=600),
]

_online = partial(Trial, literal=Online, simulated_per_literal=2.5)
_ONLINE_NA = replace(_NA, evaluation="online")
_ONLINE_LOCAL_NA = replace(_LOCAL_NA, evaluation="online")
_ONLINE_FREE_NA = replace(_FREE_NA, evaluation="online", tolerance="1/ln(r)^2")
_ONLINE_BINA = Setting(evaluation="online", tolerance="1/(2 ln r)")

ONLINE = [
    _online("online NA", _ONLINE_NA, 8, cap=80, runs=15_000),
    _online("online NA, three iterations", _ONLINE_NA, 16, cap=3, runs=20_000, start=(13,)),
    _online("online NA, local", _ONLINE_LOCAL_NA, 32, cap=120, runs=5500),
    _online("online NA, local", _ONLINE_LOCAL_NA, 2**9, cap=1500, runs=90, start=(3 * 2**7,)),
    _online(
        "online NA, local, batch 40", replace(_ONLINE_LOCAL_NA, batch=40), 64, cap=2, start=(18,)
    ),
    _online(
        "online NA, tolerance 2/ln r",
        replace(_ONLINE_NA, tolerance="2/ln r"),
        2**60,
        cap=320,
        runs=7500,
        start=(3 * 2**58,),
    ),
    _online(
        "online NA, tolerance 1/ln² r",
        replace(_ONLINE_NA, tolerance="1/ln(r)^2"),
        2**12,
        cap=200,
        runs=6200,
    ),
    _online("online NA, free bias", _ONLINE_FREE_NA, 2**7, cap=180, runs=6500),
    _online("online BINA", _ONLINE_BINA, 2**8, cap=200, runs=8500),
    _online("online BINA", _ONLINE_BINA, 2**60, cap=400, runs=300),
    _online("online BINA, bias −1/2", replace(_ONLINE_BINA, bias="-1/2"), 2**6, cap=150, runs=8500),
]

_in_rounds = partial(Trial, literal=InRounds, runs=16_000, simulated_per_literal=2.5)
_BINA_IN_ROUNDS = Setting(evaluation="rounds")
_NA_IN_ROUNDS = replace(_FREE_NA, evaluation="rounds")

IN_ROUNDS = [
    _in_rounds("BINA in rounds", _BINA_IN_ROUNDS, 40, cap=200),
    _in_rounds("BINA in rounds, two errors", replace(_BINA_IN_ROUNDS, errors=2), 40, cap=150),
    _in_rounds("NA in rounds", _NA_IN_ROUNDS, 40, cap=150),
    _in_rounds("NA in rounds", _NA_IN_ROUNDS, 400, cap=500, runs=500),
    _in_rounds(
        "NA in rounds that stall", replace(_NA_IN_ROUNDS, bias=0, errors=0), 6, cap=400, runs=2000
    ),
]

# With two neurons, many runs from a uniform start stall, and their times tell little. These starts
# put a thin neuron into each positive quadrant, at r = 256.
_ONE_IN_EACH = (8, 2, 136, 2)
_ONE_IN_EACH_WITH_BIAS = (8, 128, 2, 136, 128, 2)

VARIANTS = [
    Trial(
        "self-adjusting",
        Setting(operator="self-adjusting"),
        2**60,
        cap=1800,
        runs=200,
        literal=variants.SelfAdjusting,
    ),
    Trial(
        "self-adjusting, a tie fails",
        Setting(operator=STRICT_RULE),
        2**10,
        cap=400,
        runs=2200,
        literal=variants.StrictlySelfAdjusting,
    ),
    Trial(
        "one gene", Setting(operator=one_gene), 2**60, cap=6300, runs=320, literal=variants.OneGene
    ),
    Trial(
        "(1+4) BINA",
        _BINA,
        2**60,
        cap=3100,
        runs=480,
        literal=variants.OnePlusFour,
        process=ONE_PLUS_FOUR,
        simulated_per_literal=1.5,
    ),
    _standard("two neurons", TWO_NEURONS, 2**5, cap=300, runs=2000),
    _standard(
        "two neurons, one in each quadrant",
        TWO_NEURONS,
        2**8,
        cap=600,
        runs=2300,
        start=_ONE_IN_EACH,
    ),
    _standard(
        "two neurons, near the optimum",
        TWO_NEURONS,
        2**28,
        cap=500,
        runs=300,
        start=(2**25 + 4, 2**26 - 6, 5 * 2**25, 2**26 + 2),
    ),
    _standard(
        "two neurons, bias 1/2",
        replace(TWO_NEURONS, bias="1/2"),
        2**8,
        cap=600,
        runs=2000,
        start=_ONE_IN_EACH,
    ),
    _standard(
        "two neurons, free bias",
        replace(TWO_NEURONS, bias="free"),
        2**8,
        cap=600,
        runs=2500,
        start=_ONE_IN_EACH_WITH_BIAS,
    ),
    Trial(
        "two neurons, restarts",
        TWO_NEURONS,
        16,
        cap=300,
        literal=variants.WithRestarts,
        process=WITH_RESTARTS,
        simulated_per_literal=2,
    ),
    Trial(
        "adding and dropping",
        replace(TWO_NEURONS, neurons=4, rate="1/6"),
        16,
        cap=100,
        literal=variants.AddingAndDropping,
        process=ADDING_AND_DROPPING,
        simulated_per_literal=3,
    ),
]
