"""Threads: who owns each, the lock that allows one turn at a time, and where their checkpoints are kept."""
