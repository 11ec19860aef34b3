"""Aids for a small model. They shape what it is shown and what it can write; it still chooses each step."""
