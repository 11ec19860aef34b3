"""All that the dialogue knows of one shop: its intents, its tools' slots, and what a message can refer to."""

from collections.abc import Mapping
from dataclasses import dataclass

from kefu_graphs.dialogue.classifier import IntentClassifier
from kefu_tools.contract.intents import Intent, SlotRule
from kefu_tools.contract.references import References
from kefu_tools.language import Language, say


@dataclass(frozen=True)
class Domain:
    """`intents` are by name. `slot_rules` are by tool, for those whose schema does not say enough."""

    intents: Mapping[str, Intent]
    slot_rules: Mapping[str, SlotRule]
    classifier: IntentClassifier
    references: References


def label_of(intent: Intent, language: Language) -> str:
    """The intent's text as a choice. It has none if it is never offered as one."""
    if not intent.subject:
        return intent.label
    return str(say.entry(language, intent.subject).get("intents", {}).get(intent.name, ""))
