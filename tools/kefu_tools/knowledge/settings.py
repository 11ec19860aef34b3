"""The `[knowledge]` table of kefu.toml."""

from pydantic import Field

from kefu_tools.contract.results import Record


class KnowledgeSettings(Record):
    """`embeddings` is a model's name on the hub, a folder that holds one, or `none` for lexical search alone.

    A passage that scores under `min_score`, or under `min_lexical_score` when there is no model, is not an answer.
    Unless they are set, each is calibrated on the shop's example questions, starting from its default.
    """

    embeddings: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    min_score: float = Field(default=0.33, gt=0, le=1)
    min_lexical_score: float = Field(default=0.24, gt=0, le=1)
