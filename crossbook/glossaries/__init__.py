"""Glossaries: concepts with their terms in each language."""
