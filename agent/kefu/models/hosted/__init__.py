"""Any server that speaks OpenAI's Chat Completions or Responses, with allowances for the ways in which they differ."""

from kefu.models.hosted.model import HostedModel

__all__ = ["HostedModel"]
