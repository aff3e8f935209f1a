"""The fitness of one network. `request` reads the network, and `evaluation` evaluates it."""
