"""`verify`: check claims, and write their report."""

from neurodrift import output
from neurodrift.api.command import command
from neurodrift.checks.claims.request import VerificationRequest
from neurodrift.checks.claims.verification import Verification, run_verification
from neurodrift.checks.options.claims import VerifyOptions
from neurodrift.checks.run_request import RunRequest


@command(VerifyOptions)
def verify(options: VerifyOptions) -> Verification:
    """Check claims, and hold each verdict against what is expected of it.

    Many claims or figures are shared out over worker processes. With `workers=1` everything stays
    in this process, and with a `cluster` the claims do. Runs that the folder `out` already has are
    not made again.

    >>> verify("lemma-3.2", profile="quick").claims[0].verdict
    'refuted'
    """
    request = VerificationRequest.parse(options)
    chosen = request.claims.load()
    folder = output.results_folder(options.out, "verify", [claim.id for claim in chosen.loaded])
    run_request = RunRequest.parse(options.seed, options.workers, options.cluster)
    with run_request.runner(folder.path if folder else None) as runner:
        runner.open()
        result = run_verification(runner, request, chosen)
    output.save(result, folder, runner.workers)
    return result
