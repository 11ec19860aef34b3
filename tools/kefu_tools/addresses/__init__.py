"""Sending an order somewhere else."""
