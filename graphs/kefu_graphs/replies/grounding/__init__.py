"""The check that stands between a model's reply and the customer: every fact in it must trace to the evidence."""

from kefu_graphs.replies.grounding.evidence import Evidence
from kefu_graphs.replies.grounding.verdict import Problem, Verdict, check

__all__ = ["Evidence", "Problem", "Verdict", "check"]
