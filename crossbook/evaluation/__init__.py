"""Scores ranked links against graded judgements."""
