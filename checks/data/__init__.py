"""Reads runtimes that other programs measured."""
