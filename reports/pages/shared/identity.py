"""The first cells of a row in a table of runtimes, which tell the row from the others.

Rows may differ in their mutation operator, and in their *swept* values: those of the parameters of
which several values were tried.
"""

from neurodrift.reports.document import TableRow
from neurodrift.reports.schema.runtimes import RuntimeRowJson
from neurodrift.reports.series import is_computed_row


def prepend_identity(row: RuntimeRowJson, cells: TableRow, *, names_operator: bool) -> TableRow:
    """Return `cells` with the row's swept values in front.

    `names_operator` asks for a first cell with the row's operator.
    """
    identity: dict[str, object] = {}
    if names_operator:
        identity["operator"] = row["operator"]
    if is_computed_row(row) and row["sweep"]:
        our_columns = {*identity, *cells}
        for name, value in row["sweep"].items():
            # A user's parameter may be called like one of our columns.
            column = f"swept {name}" if name in our_columns else name
            identity[column] = value
    return {**identity, **cells}
