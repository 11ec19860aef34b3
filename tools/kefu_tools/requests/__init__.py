"""The kinds of request that a shop declares for itself, such as an invoice."""
