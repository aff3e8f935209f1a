"""`claims`: list or explain claims, the statements of a paper or a user that `verify` can check.

`@command` turns the fields of the options into the function's parameters.
"""

from neurodrift.api.command import command
from neurodrift.checks.claims.registry import ClaimList
from neurodrift.checks.claims.request import ClaimsRequest
from neurodrift.checks.options.claims import ClaimsOptions


@command(ClaimsOptions)
def claims(options: ClaimsOptions) -> ClaimList:
    """List the claims, or explain some.

    >>> [claim.id for claim in claims("lemma-3.2*").claims]
    ['lemma-3.2', 'lemma-3.2-corrected']
    """
    return ClaimsRequest.parse(options).load()
