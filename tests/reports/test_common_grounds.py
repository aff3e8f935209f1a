"""A report stays readable if very many claims use one and the same, their *common ground*."""

from outcomes import outcome, verify_result

from neurodrift.reports.document import Figure
from neurodrift.reports.formats import markdown
from neurodrift.reports.pages import assembly

ON_THE_GROUND = {"uses": ["engines"], "assumes": ["Wald's equation"]}
ENGINES = outcome("engines", "consistent", assumes=["Wald's equation"])


def measured(count, verdict="consistent", **fields):
    """Return so many outcomes that use the common ground and no other claim."""
    return [
        outcome(f"{verdict}-{index}", verdict, **ON_THE_GROUND, **fields) for index in range(count)
    ]


def boxes(*outcomes):
    """Return the label and the colour of each box in the graph of what rests on what."""
    blocks = assembly.full_report(verify_result(*outcomes))
    (figure,) = [block for block in blocks if isinstance(block, Figure)]
    return {node["label"]: node["kind"] for node in figure.picture["nodes"]}


def page(*outcomes):
    return markdown.render(assembly.full_report(verify_result(*outcomes)))


def test_claims_with_no_other_link_share_a_box_for_each_verdict():
    assert boxes(
        ENGINES,
        *measured(26),
        *measured(4, "contradicted"),
        outcome("question", "contradicted", expected="open", **ON_THE_GROUND),
        outcome("theorem", "consistent", headline=True, **ON_THE_GROUND),
        outcome("two-links", "consistent", uses=["engines", "consistent-0"]),
    ) == {
        "engines": "consistent",
        "25 claims": "consistent",
        "4 claims": "contradicted",
        "question": "contradicted",
        "theorem": "consistent",
        "consistent-0": "consistent",
        "two-links": "consistent",
    }


def test_a_few_claims_keep_their_names():
    assert len(boxes(ENGINES, *measured(11))) == 12


def test_each_section_has_one_line_on_the_ground_and_the_ground_lists_them_all():
    report = page(ENGINES, *measured(32))
    assert report.count("This rests on [engines](#engines) (consistent).") == 32
    assert report.count("Wald") == 1
    (users,) = [line for line in report.splitlines() if line.startswith("Used by")]
    assert users.count("](#consistent-") == 32


def test_a_ground_that_fails_does_not_flood_the_first_page():
    failing_ground = outcome("engines", "contradicted", surprising=True)
    report = page(failing_ground, *measured(32, "error", surprising=True))
    assert report.count("**Look into**") == 2
    assert "32 claims that use it have the verdict “error”" in report
