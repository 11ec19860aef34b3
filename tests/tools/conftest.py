import pytest

from kefu.home import Home
from kefu.settings import load_settings
from tests.tools.counter import Counter


@pytest.fixture
def shop(opened):
    return Counter(opened.enter_context(Home(load_settings())))
