"""Plain data to tables, figures, Markdown, HTML and LaTeX. Computes nothing."""
