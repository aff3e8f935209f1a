"""The page of `fitness`: a table of one row, with the fitness and the loss of one network."""

from neurodrift.reports.document import Document, Table
from neurodrift.reports.schema.networks import FitnessJson


def page(result: FitnessJson) -> Document:
    """Return a table with the network's fitness, as a number and as a formula, and its loss."""
    row = {
        "fitness": result["fitness"],
        "exact": result["exact"],
        "loss": result["loss"],
        "error": result["error"] or None,  # an error of 0 gets no column
    }
    return [Table("", f"On {result['problem']}", [row], digits=12)]
