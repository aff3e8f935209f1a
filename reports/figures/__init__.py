"""Draws the figures of reports.

`drawing` is the door for all that matplotlib draws. It sets our `style`, and hands each kind of
chart to its function in `growth`, `bounds`, `measurements`, `sweep`, `over_time`, `drift`,
`geometry` or `trace`, which share the helpers in `plotting`. A graph of what rests on what needs no
matplotlib: `graph` writes it as SVG, with the places that `graph_layout` finds.
"""
