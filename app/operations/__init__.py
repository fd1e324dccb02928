"""What operators use: health checks, metrics and request logs."""
