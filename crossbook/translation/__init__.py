"""Example-based translation of queries, from a glossary and a translation memory."""
