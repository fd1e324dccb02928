"""Fitting a collection's ranker to its corrections."""
