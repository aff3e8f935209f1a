"""The results of `claims` and `verify`.

A *claim* is a statement of a paper, or of a user, with a function that checks it. Its *outcome* is
the claim together with the verdict of that check and the evidence for the verdict. The command
`claims` lists claims, and `verify` checks them.
"""

from typing import Literal, TypedDict

from neurodrift.reports.schema.common import Envelope, Pair, Size
from neurodrift.reports.schema.growth import FitJson, GrowthJson
from neurodrift.reports.schema.pictures import StoredPicture
from neurodrift.reports.schema.proofs import ClaimProofJson, ClaimStatementJson, ShortStepJson
from neurodrift.reports.schema.verdict import Verdict


class ClaimJson(TypedDict):
    """What a claim says, and what is believed of it before it is checked."""

    id: str
    source: str  # where in its paper the claim stands
    expected: Literal["holds", "fails", "open"]
    statement: str  # in words
    remarks: str  # such as how an ambiguous statement is read
    formula: str | None  # the statement in LaTeX
    fault: str | None  # what is to blame if the claim fails, such as "a misprint"
    effect: str | None  # what a failure changes, or else a caveat on a claim that holds
    headline: bool  # whether reports put the claim first
    ours: bool  # whether the claim is new, so that no paper has it
    citation: str | None  # of the paper that the claim belongs to


class ControlJson(TypedDict):
    """A control: the verdict of a claim's check on a false statement, which it should reject."""

    control: str  # a few words on the false statement
    verdict: str  # a `Verdict`, unless a user's own evidence has another word here
    summary: str


class TableJson(TypedDict):
    """A table among a claim's evidence."""

    title: str
    rows: list[dict[str, object]]  # each row's values by column


class EvidenceJson(TypedDict, total=False):
    """The keys of a claim's evidence that neurodrift writes, and that reports understand.

    A user's check may add any other key, and may also have anything else under these names.
    """

    statement: ClaimStatementJson  # if the claim is a formal statement
    proof: ClaimProofJson
    steps: list[ShortStepJson]  # the machine-checked steps of `proof`, in short
    rests_on: list[str]  # the titles of the steps of `proof` that are taken on trust
    also: list[str]  # the verdicts and summaries of further checks of the same claim
    controls: list[ControlJson]
    tables: list[TableJson]
    pictures: list[StoredPicture]
    growth: GrowthJson  # the verdict on an asymptotic bound
    fit: FitJson  # if that bound is not tight, the orders of growth that fit


class OutcomeJson(ClaimJson):
    """A claim that was checked."""

    verdict: Verdict
    summary: str  # what was found, in a sentence or two
    evidence: dict[str, object]  # any facts by name, among them those of `EvidenceJson`
    # A counterexample, as any facts by name. Ours may have the `setting`, a command to `replay` it,
    # and the `left` side, `relation` and `right` side of the statement that fails.
    witness: dict[str, object] | None
    uses: list[str]  # the ids of the claims that this one rests on
    assumes: list[str]  # the textbook theorems that its proof, or a claim that it uses, calls on
    argued: list[str]  # the steps of those proofs that are argued in prose
    surprising: bool  # whether the verdict is the opposite of what is expected, or an error
    replay: str  # the command that checks this claim again
    seconds: float  # how long the check took


class BoundsRowJson(TypedDict):
    """A theorem's proved bounds on an expected time at one size, beside that time.

    A bound is null unless a claim of this run that is "proved" gives it.
    """

    claim: str  # the theorem's id
    setting: str  # what ran, in words
    r: Size
    lower: float | None  # for the uniform start. It is also null if it is not positive.
    time: float  # from the uniform start
    ci: Pair[float] | None  # the 95% interval of a simulated time, or null for an exact one
    upper: float | None  # for every start
    lower_by: str | None  # the id of the claim that proves the lower bound
    upper_by: str | None  # the same for the upper bound


class ClaimsJson(Envelope):
    """The result of `claims`."""

    command: Literal["claims"]
    claims: list[ClaimJson]


class VerifyJson(Envelope):
    """The result of `verify`."""

    command: Literal["verify"]
    profile: str  # how much effort the checks made, such as "quick"
    seed: int
    # False if an outcome is `surprising`, or with `--strict` if one is unexpectedly "inconclusive".
    passed: bool
    claims: list[OutcomeJson]
    supporting: list[OutcomeJson]  # claims that were not asked for, but that `claims` rest on
    bounds: list[BoundsRowJson]  # by theorem and setting, and then by size
