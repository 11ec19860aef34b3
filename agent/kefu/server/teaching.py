"""The routes by which staff see what kefu missed, and teach it."""

from typing import Annotated, Self

from fastapi import Query
from pydantic import Field, model_validator

from kefu.server.backfill import read_older_threads
from kefu.server.service import Id, Shared, Subject, router_for
from kefu.server.staff import Name, Words
from kefu.server.views import wording
from kefu_graphs.dialogue.domain import label_of
from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.language import Language
from kefu_tools.store.turn_log import OPEN, move_misses
from kefu_tools.subjects import built_in_intents
from kefu_tools.teaching.lessons import Lesson
from kefu_tools.teaching.misses import MOST_READ, MissPage, dismiss, examples_from, open_misses
from kefu_tools.teaching.model import Answer

router = router_for("staff", "/v1/staff", "staff")
MissIds = Annotated[list[Annotated[int, Field(gt=-(2**62), lt=2**62)]], Field(max_length=MOST_READ)]


class Answers(Record):
    """What a lesson can answer with: the articles' titles, and the intents' labels by their names."""

    articles: list[str]
    intents: dict[str, str]


class TaughtMessage(Record):
    text: Words
    misses: MissIds = Field(default=[], description="They leave the page, and erasing their authors erases `text`.")


class Article(Record):
    title: Words
    text: Words


class NewLesson(Record):
    """The messages, and exactly one of an `article`'s title, an `intent`'s name, and a `new_article`."""

    messages: list[TaughtMessage] = Field(min_length=1, max_length=200)
    article: Words | None = None
    intent: Name | None = None
    new_article: Article | None = None

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if [self.article, self.intent, self.new_article].count(None) != 2:
            raise ValueError("give exactly one of article, intent and new_article")
        return self


class LessonList(Record):
    lessons: list[Lesson]


class Dismissal(Record):
    misses: MissIds
    undo: bool = Field(default=False, description="Put them back on the page.")


class Changed(Record):
    changed: int


@router.get("/misses")
def list_misses(service: Shared) -> MissPage:
    """List the missed messages that have been neither taught nor dismissed, masked and grouped by their spelling.

    A miss is a request whose outcome was `no_answer`, `unsure`, `stopped` or `handed_off`. So is a customer's last
    request before a bad rating, or in the hour before they ask for a person. This reads the latest 1,000 misses, and
    gives the 50 largest groups.
    """
    read_older_threads(service.agent)
    return open_misses(service.agent.shop, service.agent.home.lessons)


@router.post("/misses/dismiss")
def dismiss_misses(dismissal: Dismissal, service: Shared) -> Changed:
    """Take misses off the list without teaching them."""
    return Changed(changed=dismiss(service.agent.shop, dismissal.misses, undo=dismissal.undo))


@router.get("/answers")
def list_answers(service: Shared, lang: Language | None = None) -> Answers:
    """Of intents that share a label, the most general is given."""
    home, language = service.agent.home, lang or service.agent.settings.shop.language
    for_staff = wording.entry(language, "staff.teach.intents")
    labels = {intent.name: for_staff.get(intent.name) or label_of(intent, language) for intent in built_in_intents()}
    labels |= {f"request {kind.name}": kind.description for kind in home.store.settings.requests}
    by_label = {labels[name]: name for name in home.lessons.intents() if labels.get(name)}
    intents = {name: label for label, name in by_label.items()}
    return Answers(articles=sorted(set(home.knowledge.titles()), key=str.casefold), intents=intents)


@router.get("/articles")
def read_article(title: Annotated[Words, Query(min_length=1, max_length=2000)], service: Shared) -> Article:
    """What a customer is told when the article with this title answers."""
    knowledge = service.agent.knowledge
    if not knowledge.own_question(title) or not (hits := knowledge.search(title, k=1)):
        raise NotFoundError(f"There is no article called {title!r}.")
    return Article(title=hits[0].title, text=hits[0].text)


@router.get("/lessons")
def list_lessons(service: Shared) -> LessonList:
    """Newest first."""
    return LessonList(lessons=service.agent.home.lessons.all())


@router.post("/lessons", status_code=201)
def teach(new: NewLesson, staff: Subject, service: Shared) -> Lesson:
    """It takes effect on every worker within a second."""
    store, lessons = service.agent.shop, service.agent.home.lessons
    examples = [example for each in new.messages for example in examples_from(store, each.text, each.misses)]
    if new.new_article:
        lesson = lessons.teach_new_article(examples, new.new_article.title, new.new_article.text, staff=staff)
    else:
        answer = Answer("intent", new.intent) if new.intent else Answer("article", new.article or "")
        lesson = lessons.teach(examples, answer, staff=staff)
    for message in new.messages:
        move_misses(store.database, message.misses, old=OPEN, new=lesson.id)
    return lesson


@router.delete("/lessons/{lesson_id}", status_code=204)
def undo_lesson(lesson_id: Id, staff: Subject, service: Shared) -> None:
    """Its own article goes too, and its misses come back."""
    service.agent.home.lessons.undo(lesson_id, staff=staff)
