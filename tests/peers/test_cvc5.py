"""A second solver, cvc5, which shares no code with z3, confirms every query of the proofs."""

import cvc5
import pytest

import neurodrift

WITHOUT_PROOF = {"theorem-3.4-potential-corrected"}  # it has a formal statement, but no proof
WITH_PROOF = [
    claim.id
    for claim in neurodrift.claims().claims
    if claim.formal and claim.expected == "holds" and claim.id not in WITHOUT_PROOF
]


def ask_cvc5(path):
    """Return cvc5's answer to the SMT-LIB file, such as "unsat"."""
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", "120000")  # in milliseconds
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    replies = ""
    while not (command := parser.nextCommand()).isNull():
        replies += command.invoke(solver, parser.getSymbolManager())
    return replies.strip()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("proofs")


@pytest.fixture(scope="module")
def verification(folder):
    """Check all claims that have a proof, which writes their queries into the folder."""
    return neurodrift.verify(WITH_PROOF, profile="quick", out=folder)


def test_every_query_is_unsat(folder, verification, figure):
    paths = sorted(folder.glob("proofs/*/*.smt2"))
    query_count = sum(claim.evidence["proof"]["queries"] for claim in verification.claims)
    assert len(paths) == query_count > 0
    path_by_text = {path.read_text(): path for path in paths}
    answers = {path.relative_to(folder): ask_cvc5(path) for path in path_by_text.values()}
    assert {name: answer for name, answer in answers.items() if answer != "unsat"} == {}
    figure("queries that cvc5 confirms", f"{len(paths)}, of which {len(path_by_text)} are distinct")


@pytest.mark.usefixtures("verification")
def test_a_query_without_its_goal_is_sat(folder, tmp_path):
    """This shows that cvc5 does read these files, and that it can disagree."""
    query = min(folder.glob("proofs/theorem-3.4/*-the-box-*")).read_text()
    *premises, _negated_goal, check_sat = query.splitlines()
    path = tmp_path / "premises.smt2"
    path.write_text("\n".join([*premises, check_sat]))
    assert ask_cvc5(path) == "sat"
