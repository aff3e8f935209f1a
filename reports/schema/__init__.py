"""The format of results as JSON, which `checks` writes and `reports` reads.

Each JSON object is a `TypedDict` here, with each of its keys explained. Infinity, NaN and keys that
do not apply are written as null, and exact numbers as text such as "225/44".

- `results` lists the result of every command, and is the place to start.
- `runtimes`, `drift`, `conform`, `networks` and `claims` describe those results.
- `common`, `growth`, `proofs`, `pictures` and `verdict` describe the parts that they share.

This package only declares types, and imports nothing outside Python's library.
`reports.reading` checks stored files against it.
"""
