"""The default linking method. docs/linking.md describes it."""
