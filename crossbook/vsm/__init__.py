"""The glossary vector space model: where concepts occur in texts, and how strongly."""
