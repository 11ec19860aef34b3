"""Any server that speaks OpenAI's Chat Completions or Responses, with allowances for the ways in which they differ.

A call goes from `model.py` through LangChain and OpenAI's SDK to `clients.py`. There, `call.py` has the request
rewritten by `dialect.py` and the answer by `answers.py`. `failures.py` words whatever goes wrong.
"""

from kefu.models.hosted.model import HostedModel

__all__ = ["HostedModel"]
