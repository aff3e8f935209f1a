"""Runs the command line, for `python -m neurodrift`."""

from neurodrift.cli import main

main()
