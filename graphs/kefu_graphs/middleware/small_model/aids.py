"""What helps a small model: the `[aids]` table of kefu.toml."""

from kefu_tools.contract.results import Record


class Aids(Record):
    """Left unset, the first three are on for the embedded model and off for any other.

    examples: worked examples, the customer's records, and a hint of what the message sounds like.
    shortlist: a step offers only the tools of the likely intents.
    grammar: decoding allows only offered tools, values in view, and no repeated call. Embedded model only.
    render: true gives the results whole, with no step that reads them. False has the model write its own reply.
    """

    examples: bool | None = None
    shortlist: bool | None = None
    grammar: bool | None = None
    render: bool | None = None
