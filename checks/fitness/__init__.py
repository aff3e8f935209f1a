"""The command `fitness`: the share of a circle or sphere that one network classifies correctly.

`request` reads the network, and `evaluation` evaluates it.
"""
