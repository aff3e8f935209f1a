"""Writes documents and tables out, with one module for each format.

`text`, `markdown` and `html` render a whole document, and `latex` and `csv_tables` render one
table. For HTML, `mathml` turns a formula into MathML, and `formulas` lets its lines break. Every
format escapes all text, since a result holds names that users chose.
"""
