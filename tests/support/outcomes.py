"""Made-up results of `verify` as plain data, with a long proof of the shape that the kernel gives.

An *outcome* is a claim with its verdict and evidence. All formulas are LaTeX.
"""

from typing import NamedTuple

HYPOTHESES = [r"r \ge 1", r"0 < c \le \frac{1}{2}", r"0 < p < 1"]
BOUND = (
    r"\mathrm{E}\left[T\right] \le \frac{H_r^{2}}{2 \min\left(p, 1 - p\right)^{2} c^{2}} + "
    r"\frac{7 - 3 p}{p \left(1 - p\right)^{2}} H_r "
    r"\left(\frac{29}{25} + \ln \lceil c r \rceil\right)"
)
# Long formulas that together use all of the kernel's notation.
FORMULAS = [
    r"L = \min\left(\max\left(\left|\theta - c r\right|, Y\right), \theta + c r, "
    r"2 r - \theta - c r\right)",
    r"L < a \Leftrightarrow M < a \land \lnot \left(X' \ne X \lor Y' > -Y\right)",
    r"\sum_{\ell = 1}^{n} \frac{\min\left(d_{\ell}, x\right)}{\ell} \ge \frac{x}{k}",
    r"\left(\varphi + \ell\right) \bmod r \in \mathcal{G} \Rightarrow "
    r"\left\lfloor \frac{2}{\lambda} \right\rfloor \le \sqrt{M^{*} + 1} \quad \text{if } h'' > 0",
    r"\Delta \ge \frac{p \left(1 - p\right)}{2 H_r} \left(\frac{h + K g + m}{k} - "
    r"\frac{4 k g}{1 - p} + \max\left(h' - m, 0\right) - \left[h' \le h\right] \ln^{2} r\right)",
    r"\mathrm{E}_{\theta'}\left[\mathbf{1}\left[X\left(\theta'\right) < a\right]"
    r"\,{h'}^{2}\right] > 0 "
    r"\;\land\; \left(\tilde{\ell} + c\,r \text{ if } 0 \leq \theta \leq r \text{, else } "
    r"2\,r - \ln r \cdot \frac{1}{2}\right) \neq 0 "
    r"\;\Rightarrow\; \mathrm{E}\left[T\right] < \infty",
]


class Step(NamedTuple):
    """The outline of one step of a proof."""

    kind: str
    title: str
    grounds: list[int]  # the numbers of the steps that it follows from, counted from 1


STEPS = [
    Step("claim", "the loss", []),
    Step("lemma", "inside the good region", [1]),
    Step("lemma", "the good region is never left", [2]),
    Step("lemma", "the target", [1, 2]),
    Step("lemma", "any value can be reached", []),
    Step("lemma", "many good angles", []),
    Step("lemma", "many good bends", []),
    Step("lemma", "the angle jumps in", [5, 6]),
    Step("lemma", "the bend jumps in", [5, 7]),
    Step("lemma", "the chance of entry", [2, 8, 9]),
    Step("textbook", "geometric waiting time", []),
    Step("lemma", "the time to entry", [3, 10, 11]),
    Step("lemma", "heights rise slowly", []),
    Step("lemma", "heights fall inward", [4]),
    Step("lemma", "gain of one step", [13, 14]),
    Step("lemma", "gain", [15]),
    Step("prose", "harm", [13]),
    Step("lemma", "single moves are accepted", [2, 14]),
    Step("lemma", "any accepted move", [3]),
    Step("lemma", "the drift", [16, 17, 18, 19]),
    Step("lemma", "the range of the potential", [4]),
    Step("textbook", "multiplicative drift", []),
    Step("lemma", "the time inside", [3, 20, 21, 22]),
    Step("lemma", "the bound", [12, 23]),
]


def verify_result(*outcomes, supporting=(), bounds=()):
    """Return the JSON of a `verify` with these outcomes."""
    return {
        "format": 1,
        "command": "verify",
        "version": "0",
        "notes": [],
        "profile": "quick",
        "seed": 0,
        "passed": True,
        "claims": list(outcomes),
        "supporting": list(supporting),
        "bounds": list(bounds),
    }


def bounds_rows(claim_id, *, lower_by=None, setting="BINA on Quarter, rate 1/3"):
    """Return the rows of a time log₂² r, exact up to r = 2^7 and simulated up to 2^60.

    The upper bound is 5 times the time. With `lower_by`, the lower bound is a quarter of it.
    """
    rows = []
    for exponent in (2, 4, 7, 8, 20, 40, 60):
        time = float(exponent**2)
        row = {"claim": claim_id, "setting": setting, "r": 2**exponent, "time": time}
        row["ci"] = [0.99 * time, 1.01 * time] if exponent > 7 else None
        row |= {"upper": 5 * time, "upper_by": claim_id}
        row |= {"lower": time / 4 if lower_by else None, "lower_by": lower_by}
        rows.append(row)
    return rows


def outcome(claim_id, verdict, **fields):
    """Return an outcome without evidence, in which the fields replace the usual values."""
    usual_fields = {
        "id": claim_id,
        "source": "Section 3",
        "expected": "holds",
        "statement": f"What {claim_id} says.",
        "remarks": "",
        "formula": None,
        "fault": None,
        "effect": None,
        "headline": False,
        "ours": False,
        "citation": "A paper.",
        "verdict": verdict,
        "summary": f"What was found of {claim_id}.",
        "evidence": {},
        "witness": None,
        "uses": [],
        "assumes": [],
        "argued": [],
        "surprising": False,
        "replay": f"neurodrift verify {claim_id}",
        "seconds": 0.1,
    }
    return usual_fields | fields


def argued_outcome(claim_id="theorem", **fields):
    """Return an outcome with a proof of all `STEPS`, which uses the claim "loss-formula"."""
    proof = {
        "steps": [_step_json(number, step) for number, step in enumerate(STEPS, start=1)],
        "digest": "0",
        "witness": ["r = 8", r"c = \frac{1}{4}"],
        "cases": 96,
        "queries": 40,
    }
    statement = {"given": list(HYPOTHESES), "then": [BOUND], "symbols": _symbols()}
    usual_fields = {
        "evidence": {"proof": proof, "statement": statement},
        "uses": ["loss-formula"],
        "assumes": ["geometric waiting time", "multiplicative drift"],
        "argued": ["harm"],
    }
    return outcome(claim_id, "argued", **(usual_fields | fields))


def _step_json(number, step):
    """Return a whole step. Its number varies its formulas, and how many hypotheses it has."""
    hypotheses = [*HYPOTHESES, FORMULAS[number % 3]]
    conclusion = BOUND if number == len(STEPS) else FORMULAS[number % len(FORMULAS)]
    query_files = [f"{number:02}-1.smt2", f"{number:02}-2.smt2"]
    return {
        "number": number,
        "kind": step.kind,
        "title": step.title,
        "from": step.grounds,
        "words": "Outside G, every offspring in G is accepted. So a constant K pays for the "
        "harm that the smaller error can do, which is proportional to the gap.",
        "given": hypotheses[: number % 5],
        "then": [conclusion],
        "symbols": _symbols() if number % 4 == 1 else [],
        "assumes": [],
        "claim": "loss-formula" if step.kind == "claim" else None,
        "digest": "0" if step.kind == "claim" else None,
        "queries": query_files if step.kind == "lemma" else [],
        "cases": 120 if step.kind == "prose" else None,
    }


def _symbols():
    return [
        {
            "symbol": "H_r",
            "meaning": "the harmonic number",
            "definition": r"\sum_{\ell = 1}^{r} \frac{1}{\ell}",
        },
        {
            "symbol": "T",
            "meaning": "the number of iterations until a best grid point is reached",
            "definition": None,
        },
    ]
