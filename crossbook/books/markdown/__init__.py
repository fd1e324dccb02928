"""Markdown and its dialects: R Markdown, Quarto, MyST and notebooks."""
