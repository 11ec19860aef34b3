"""Aids for a small model: worked examples, a hint beside each message, and a grammar of the steps that make sense."""
