"""Sentence vectors from a multilingual model, on the CPU and without PyTorch."""
