"""What a reader sees of statements and proofs. A mistake here could show a wrong formula.

typeset      a term in LaTeX
glossary     the symbols of a formula that need explaining
transcript   a theorem's derivation as numbered steps
"""
