"""Exchanging goods for another variant of the same product."""
