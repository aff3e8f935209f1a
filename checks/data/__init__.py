"""Anyone's measured runtimes: read the tables, choose the columns, and group the runs."""
