"""`verify`: check claims, and write their report."""

from neurodrift import output
from neurodrift.api.claims import paths
from neurodrift.api.command import command
from neurodrift.checks import replay
from neurodrift.checks.claims import effort, registry, verification
from neurodrift.checks.claims.verification import Verification
from neurodrift.checks.options.claims import VerifyOptions
from neurodrift.checks.run_request import RunRequest
from neurodrift.model.papers import MAIN_PAPER, paper_folder
from neurodrift.model.text import values


@command(VerifyOptions)
def verify(options: VerifyOptions) -> Verification:
    """Check claims, and hold each verdict against what is expected of it.

    Many claims or figures are shared out over worker processes. With `workers=1` everything stays
    in this process, and with a `cluster` the claims do. Runs that the folder `out` already has are
    not made again.

    >>> verify("lemma-3.2", profile="quick").claims[0].verdict
    'refuted'
    """
    level = values.choice(options.profile, "profile", effort.PROFILES)
    own = paths(options.claims)
    patterns = [options.ids] if isinstance(options.ids, str) else list(options.ids)
    chosen = registry.select(patterns, paper_folder(options.paper), own)
    folder = output.results_folder(options.out, "verify", [claim.id for claim in chosen.loaded])
    sources = [replay.flags({"claims": path}) for path in own]
    sources += [replay.flags({"paper": options.paper})] * (options.paper != MAIN_PAPER)
    run_request = RunRequest.parse(options.seed, options.workers, options.cluster)
    with run_request.runner(folder.path if folder else None) as runner:
        runner.open()
        result = verification.verify(runner, level, chosen, options.strict, " ".join(sources))
    output.save(result, folder, runner.workers)
    return result
