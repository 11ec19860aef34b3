from os import environ

import pytest

from kefu_tools.knowledge.demo import add_demo_articles
from kefu_tools.store.database import Database
from tests.tools.knowledge.shelves import open_knowledge


@pytest.fixture
def database(tmp_path):
    opened = Database(environ.get("KEFU_DATABASE_URL", f"sqlite:///{tmp_path}/knowledge.db"))
    yield opened
    opened.close()


@pytest.fixture
def knowledge(database):
    return open_knowledge(database)


@pytest.fixture
def demo(knowledge):
    add_demo_articles(knowledge)
    return knowledge
