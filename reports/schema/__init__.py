"""The format of results as JSON, which `checks` writes and `reports` reads."""
