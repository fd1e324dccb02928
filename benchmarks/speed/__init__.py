"""The service beside its peers; docs/performance.md has the commands and figures."""
