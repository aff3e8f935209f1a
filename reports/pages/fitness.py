"""The page of `fitness`: a table of one row, with the fitness and the loss of one network.

The fitness is the share of the points that the network classifies correctly, and the loss is the
rest. Where there is no exact value, `error` bounds the numerical error, for several neurons
with probability 99.9%.
"""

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
    return [Table(name="", title=f"On {result['problem']}", rows=[row], digits=12)]
