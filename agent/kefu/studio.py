"""The entry point that `langgraph.json` names, for `langgraph dev`. Nothing else imports it."""

from kefu.factory import open_agent
from kefu_graphs.threads.guarded import GuardedGraph
from kefu_tools.shop.demo import DEMO_CUSTOMERS

# Opened at import, because the server calls `make_graph` on its event loop, where it forbids touching the disk.
_agent = open_agent()
_defaults = {"customer_id": DEMO_CUSTOMERS[0]} if _agent.home.is_demo else {}


def make_graph() -> GuardedGraph:
    """In the demo shop a run needs no `customer_id`."""
    return _agent.graph.with_config(configurable=_defaults)
