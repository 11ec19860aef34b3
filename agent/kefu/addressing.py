"""Which thread and which customer a call of `Agent` is about."""

from dataclasses import dataclass
from typing import TypedDict

from langchain_core.runnables import RunnableConfig

from kefu.home import Home
from kefu_graphs.call import with_configurable
from kefu_graphs.threads.subgraph import detached
from kefu_tools.contract.errors import MessageError
from kefu_tools.contract.inputs import check_id
from kefu_tools.shop.demo import DEMO_CUSTOMERS


class Who(TypedDict, total=False):
    """Whose conversation a call is about.

    Attributes:
        thread: By default, each customer has one thread.
        customer: From your own sign-in. It may be left out only in the demo shop. `visitor_id` names a visitor.
        config: LangGraph's config, with callbacks, tags and metadata. It may name the thread and the customer too.
    """

    thread: str | None
    customer: str | None
    config: RunnableConfig | None


@dataclass(frozen=True)
class Addressing:
    """Checks the ids that a caller gave, and fills in those that it left out."""

    home: Home

    def customer(self, customer: str | None) -> str:
        if customer is not None:
            return check_id("customer", customer)
        if not self.home.is_demo:
            raise MessageError("Say who is asking: pass customer=, or --customer.")
        return DEMO_CUSTOMERS[0]

    def config(
        self, thread: str | None = None, customer: str | None = None, config: RunnableConfig | None = None
    ) -> RunnableConfig:
        """The graph's config for a call. `thread` and `customer` win over those in `config`."""
        config = detached(config or {})
        given = config["configurable"]
        customer = self.customer(given.get("customer_id") if customer is None else customer)
        if thread is None:
            thread = given.get("thread_id", f"default-{customer}")
        return with_configurable(config, thread_id=check_id("thread", thread), customer_id=customer)

    def checked_ids(
        self, thread: str | None = None, customer: str | None = None, config: RunnableConfig | None = None
    ) -> tuple[str, str]:
        """The thread and the customer. Raises `ThreadAccessError` if the thread is another customer's."""
        given = self.config(thread, customer, config)["configurable"]
        self.home.store.threads.check(given["thread_id"], given["customer_id"])
        return given["thread_id"], given["customer_id"]
