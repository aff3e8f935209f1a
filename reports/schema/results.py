"""The JSON that the commands print with `--json`, and store as results.json.

Each is one object, and its key `command` says which of these types it has.
"""

from typing import Literal

from neurodrift.reports.schema.claims import ClaimsJson, VerifyJson
from neurodrift.reports.schema.common import Envelope
from neurodrift.reports.schema.conform import ConformJson
from neurodrift.reports.schema.drift import DriftJson
from neurodrift.reports.schema.networks import FitnessJson, TraceJson
from neurodrift.reports.schema.runtimes import BoundJson, ExactJson, OperatorCheckJson, SimulateJson

ResultJson = (
    SimulateJson
    | ExactJson
    | BoundJson
    | OperatorCheckJson
    | ConformJson
    | DriftJson
    | FitnessJson
    | TraceJson
    | ClaimsJson
    | VerifyJson
)


class ReportJson(Envelope):
    """What `report` prints. It is no result, since that command only renders a stored one."""

    command: Literal["report"]
    report: str  # the path of the HTML report
