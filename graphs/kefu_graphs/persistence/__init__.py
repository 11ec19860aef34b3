"""Threads on disk: checkpoints, the archive of old turns, and who may run a thread."""
