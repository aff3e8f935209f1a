"""The first cells of a row in a table of runtimes, which tell the row from the others."""

from neurodrift.reports.document import TableRow
from neurodrift.reports.schema.runtimes import RuntimeRowJson
from neurodrift.reports.series import is_computed_row


def prepend_identity(row: RuntimeRowJson, cells: TableRow, *, names_operator: bool) -> TableRow:
    """Return the cells after the row's operator, if that is to be named, and its swept values."""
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
