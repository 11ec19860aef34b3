import pytest
from langchain_core.messages import HumanMessage

from kefu_tools.contract.errors import MessageError
from tests.scripts import CONFIG

IMAGE = {"type": "image", "base64": "UElYRUxT", "mime_type": "image/png"}


def test_an_image_needs_no_words(start):
    agent = start("What about it?")
    agent.graph.invoke({"messages": [HumanMessage([IMAGE])]}, CONFIG)
    assert IMAGE in agent.model.requests[0].messages[-1].content


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        ([{"type": "file", "base64": "UERG", "mime_type": "application/pdf"}], "no block of type 'file'"),
        ([IMAGE] * 9, "up to 8 images"),
        ([IMAGE | {"base64": "A" * 10**7}], "10 MB"),
    ],
)
def test_what_cannot_be_passed_on_is_refused_and_never_dropped(start, blocks, cause):
    with pytest.raises(MessageError, match=cause):
        start().graph.invoke({"messages": [HumanMessage([{"type": "text", "text": "Look"}, *blocks])]}, CONFIG)
