"""What rests on what among the claims: their graph, and the claims that very many others use.

An *outcome* is a claim with its verdict. A claim's *grounds* are the claims that it uses, and it is
their *user*. A claim *hangs on* a ground if that is its only link: it uses no other claim, and no
claim uses it. A *common ground* has a dozen or more claims hanging on it, as a test of the
simulator has all measurements. A report counts those claims, where it would otherwise name each.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from neurodrift.reports.charts import Graph, GraphNode
from neurodrift.reports.document import Document, Figure, slug
from neurodrift.reports.pages.shared.proofs import OutcomesById
from neurodrift.reports.pages.verify import navigation, verdicts
from neurodrift.reports.schema.claims import OutcomeJson

_FEWEST_ON_A_COMMON_GROUND = 12
_CAPTION = (
    "An arrow leads from a claim to one that uses it. Arrows that follow from others are left out, "
    "as are claims that stand alone."
)
_CAPTION_ON_COUNTS = (
    "A box with a count stands for claims that use only one other, whose section lists them."
)


def users_of(claim_id: str, outcomes_by_id: OutcomesById) -> list[OutcomeJson]:
    """Return the outcomes that use this claim directly."""
    return [outcome for outcome in outcomes_by_id.values() if claim_id in outcome["uses"]]


def common_grounds(outcomes_by_id: OutcomesById) -> dict[str, list[OutcomeJson]]:
    """Return the claims that hang on each common ground, by its id. Main theorems are left out."""
    use_counts = Counter(id for outcome in outcomes_by_id.values() for id in outcome["uses"])
    hanging: dict[str, list[OutcomeJson]] = {}
    for outcome in outcomes_by_id.values():
        has_one_link = len(outcome["uses"]) == 1 and not use_counts[outcome["id"]]
        if has_one_link and not outcome["headline"]:
            hanging.setdefault(outcome["uses"][0], []).append(outcome)
    return {
        ground_id: outcomes
        for ground_id, outcomes in hanging.items()
        if len(outcomes) >= _FEWEST_ON_A_COMMON_GROUND and ground_id in outcomes_by_id
    }


def graph_blocks(outcomes_by_id: OutcomesById) -> Document:
    """Return a heading and a graph of which claims use which, or [] if none uses another."""
    crowds = _crowds(outcomes_by_id)
    counted_ids = {outcome["id"] for crowd in crowds for outcome in crowd}
    linked_ids: list[str] = []
    for claim_id, outcome in outcomes_by_id.items():
        linked_ids += outcome["uses"]
        if outcome["uses"] and claim_id not in counted_ids:
            linked_ids.append(claim_id)
    if not linked_ids:
        return []

    index_by_id = {claim_id: index for index, claim_id in enumerate(dict.fromkeys(linked_ids))}
    nodes = [_claim_node(claim_id, index_by_id, outcomes_by_id) for claim_id in index_by_id]
    nodes += [_crowd_node(crowd, index_by_id) for crowd in crowds]
    caption = f"{_CAPTION} {_CAPTION_ON_COUNTS}" if crowds else _CAPTION
    graph = Graph(kind="graph", title=caption, nodes=nodes, legend={"claim": "not checked here"})
    return [
        navigation.part_heading("What rests on what", "Dependencies"),
        Figure("what-rests-on-what", graph),
    ]


def _crowds(outcomes_by_id: OutcomesById) -> list[list[OutcomeJson]]:
    """Return the groups that share a box: several claims of one verdict on one common ground.

    Open questions whose answer is no are not counted with the statements that fail.
    """
    groups: dict[tuple[str, str, bool], list[OutcomeJson]] = {}
    for ground_id, outcomes in common_grounds(outcomes_by_id).items():
        for outcome in outcomes:
            key = (ground_id, outcome["verdict"], verdicts.is_answered_by_no(outcome))
            groups.setdefault(key, []).append(outcome)
    return [group for group in groups.values() if len(group) > 1]


def _claim_node(
    claim_id: str, index_by_id: Mapping[str, int], outcomes_by_id: OutcomesById
) -> GraphNode:
    """Return the box for one claim, in a graph whose other nodes have these indices."""
    outcome = outcomes_by_id.get(claim_id)
    if outcome is None:  # it is used, but this run did not check it
        return GraphNode(label=claim_id, kind="claim", anchor="", grounds=[])
    return GraphNode(
        label=f"{claim_id} (ours)" if outcome["ours"] else claim_id,
        kind=outcome["verdict"],
        anchor=slug(claim_id),
        grounds=[index_by_id[used_id] for used_id in outcome["uses"]],
    )


def _crowd_node(crowd: Sequence[OutcomeJson], index_by_id: Mapping[str, int]) -> GraphNode:
    """Return the one box for claims that have the same verdict and hang on the same ground."""
    (ground_id,) = crowd[0]["uses"]
    return GraphNode(
        label=f"{len(crowd)} claims",
        kind=crowd[0]["verdict"],
        anchor=slug(ground_id),
        grounds=[index_by_id[ground_id]],
    )
