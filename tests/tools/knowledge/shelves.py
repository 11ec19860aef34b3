"""What the knowledge tests share."""

from pathlib import Path

from kefu_tools.importers.knowledge import import_knowledge
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.settings import KnowledgeSettings
from tests.conftest import NOW

DEFAULT_MODEL = KnowledgeSettings().embeddings

REFERENCE_QUESTIONS = [
    ("What are the VIP benefits?", "10% off"),
    ("Hi! Where's order ORD20240601, and what perks do VIP members get? Thanks", "10% off"),
    ("whats ur retrun polcy", "for 7 days"),
    ("How many days do I have to return something?", "7 days"),
    ("how long does delivery take to another province", "2–5 working days"),
    ("The vaccum in order 88231 won't go back to its dock. What can I do?", "charging contacts"),
    ("订单ORD20240601发货了吗？另外VIP会员有什么优惠", "9折"),
    ("你好，请问退货政策是怎样的呀", "7天无理由"),
    ("寄到外省大概要几天", "2–5个工作日"),
    ("我的扫地机不回充了怎么办", "充电触点"),
]
OFF_TOPIC = [
    "Who won the football last night?",
    "tell me a joke",
    "hello",
    "明天会下雨吗",
    "红烧肉怎么做",
    "88231",
    "？！",
]


def open_knowledge(database, embeddings="none"):
    return Knowledge(database, KnowledgeSettings(embeddings=str(embeddings)), lambda: NOW)


def write(name, text, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def add(knowledge, name, text):
    return import_knowledge(knowledge, [write(name, text)])


def everything(knowledge):
    return sorted((hit.source, hit.text) for hit in knowledge.search("anything", k=100, abstain=False))
