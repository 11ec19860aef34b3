"""Plumbing under the async nodes: sync calls, worker threads and deadlines."""
