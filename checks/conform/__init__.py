"""Whether the runtimes of another implementation follow an algorithm's own law."""
