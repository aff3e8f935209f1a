"""Where the built-in collections of claims lie.

A claim is a statement from the literature, with the code that checks it. Each collection, or
*paper*, is a folder in the package `neurodrift.papers`. It is found by its path and not imported,
since it is loaded in the same way as a user's folder of claims.
"""

from importlib import resources
from pathlib import Path

from neurodrift.model.text import values

MAIN_PAPER = "fww2024"  # Fischer, Warwicker and Witt (GECCO 2024)


def paper_folder(paper: str = MAIN_PAPER) -> Path:
    """Return the folder of the collection with this name. An unknown name is an `InputError`."""
    collections = Path(str(resources.files("neurodrift.papers")))
    names = sorted(path.parent.name for path in collections.glob("*/__init__.py"))
    return collections / values.parse_choice(paper, what="paper", known=names)
