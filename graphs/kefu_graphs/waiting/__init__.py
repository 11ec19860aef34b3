"""Waiting for models, tools and databases, from sync and async code, within a turn's time."""
