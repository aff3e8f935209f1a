"""Turns the result of each command into a document: the command's *page*.

Each command has a module of its name, whose function `page` takes the command's JSON. `shared`
has the parts that several pages use. `assembly` chooses the page for a result, and makes a full
report or a summary of it. Other packages call only `assembly`.
"""
