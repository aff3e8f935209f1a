"""The one-step drift of a potential, exact or sampled."""
