"""Where the built-in collections of claims lie."""

from importlib.resources import files
from pathlib import Path

from neurodrift.model.text import values

MAIN_PAPER = "fww2024"


def paper_folder(paper: str = MAIN_PAPER) -> Path:
    papers = Path(str(files("neurodrift.papers")))
    known = sorted(path.parent.name for path in papers.glob("*/__init__.py"))
    return papers / values.choice(paper, "paper", known)
