"""Reads a stored result, so that the renderers can rely on the schema.

`upgrade` gives a result of an earlier release the keys that came later. `validation` then checks
it against the schema's types, and against the rules in `consistency`. Whatever passes can be
rendered, so an exception in a renderer is a bug of ours, and never the file's fault.
"""
