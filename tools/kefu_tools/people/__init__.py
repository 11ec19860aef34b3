"""Turning to the customer or to staff."""
