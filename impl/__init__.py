"""What is fast: numpy geometry, the compiled loop, the chain solver and the run store."""
