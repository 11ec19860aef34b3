"""The graph's own wording: its prompts, and what it says to customers."""

from pathlib import Path

from kefu_tools.language import Phrasebook

say = Phrasebook(Path(__file__).parent / "wording")
