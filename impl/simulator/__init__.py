"""The compiled (1+1) loop, and what it is given: steps, points and random numbers."""
