"""The example classifier: by itself as the router, and as the source of hints and limits for a small model."""
