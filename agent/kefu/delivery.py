"""Choose, from the settings, where the outbox sends its events."""

from functools import partial

from kefu.settings import Settings
from kefu_tools.services.webhooks import Outbox
from kefu_tools.store.outgoing import hold_back
from kefu_tools.store.store import Store


def make_outbox(settings: Settings, store: Store) -> Outbox:
    return Outbox(store.database, settings.webhook, hold_back=partial(hold_back, store))
