"""What helps a small model: the `[aids]` table of kefu.toml."""

from kefu_tools.contract.results import Record


class Aids(Record):
    """An aid left unset is on for the embedded model and off for any other.

    examples: worked examples, chosen by similarity to the message.
    shortlist: only the tools of the nearest examples are offered in a step.
    grammar: decoding is constrained to real tools and to ids seen in the conversation. Embedded model only.
    render: code writes the reply from the tools' results.
    """

    examples: bool | None = None
    shortlist: bool | None = None
    grammar: bool | None = None
    render: bool | None = None
