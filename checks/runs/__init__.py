"""Monte Carlo runs: sharing them out, storing them, and replaying one."""
