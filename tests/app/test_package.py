"""What an install of the package holds."""

from importlib import metadata
from pathlib import Path

import neurodrift

ROOT = Path(__file__).parents[2]


def test_the_installed_package_has_exactly_the_source_files():
    """setuptools drops unlisted data in silence, and a stale build/ brings old files back."""

    def files(folder):
        found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {path.relative_to(folder) for path in found if path.is_file()}

    layers = ("theory", "impl", "model", "checks", "reports", "papers")
    source = files(ROOT / "app") | {name / path for name in layers for path in files(ROOT / name)}
    assert files(Path(neurodrift.__file__).parent) == source


def test_there_is_no_pytest_plugin_to_load():
    assert [point.group for point in metadata.distribution("neurodrift").entry_points] == [
        "console_scripts"
    ]
