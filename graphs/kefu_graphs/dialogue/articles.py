"""Choose the help article that answers a message, and none that is only on a neighbouring subject."""

import re

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.domain import Domain, label_of
from kefu_tools.contract.intents import ON_TOPIC, Intent
from kefu_tools.contract.references import Article
from kefu_tools.knowledge.terms import terms

# How likely the classifier must find it that a title, or one sentence of a longer article, is on the topic.
_TITLE_ON_TOPIC, _SENTENCE_ON_TOPIC = 0.3, 0.7
_MOST_SENTENCES = 6
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|[。！？；\n]")


def find_article(context: TurnContext, domain: Domain, text: str, intent: Intent) -> Article | None:
    """The search proposes, and the classifier checks: it reads an article's title as it would a customer's question."""
    references, caller = domain.references, context.caller
    close = references.articles(caller, text, only_close=True)
    if intent.article != ON_TOPIC:
        return next((article for article in close[:2] if _answers(domain, article, text, intent)), None)

    # A customer may share no word with the article, so the topic's label is searched for too.
    label = label_of(intent, context.language)
    nearest = references.articles(caller, f"{text} {label}", only_close=False)
    candidates = list(dict.fromkeys([*close, *nearest]))
    # Whoever goes on asking after an article wants more than it said.
    candidates.sort(key=lambda article: article not in close and article.title == context.dialogue.focus.article)
    for article in candidates:
        if _probability(domain, article.title, intent) >= _TITLE_ON_TOPIC:
            return article
    for article in candidates[:3]:
        sentences = _SENTENCE_END.split(article.text)[:_MOST_SENTENCES]
        if any(_probability(domain, sentence, intent) >= _SENTENCE_ON_TOPIC for sentence in sentences if sentence):
            return article
    return None


def article_named_by(context: TurnContext, domain: Domain, text: str) -> Article | None:
    """An article whose title the message all but repeats. A shop has topics that the classifier has never seen."""
    close = domain.references.articles(context.caller, text, only_close=True)
    return next((article for article in close[:1] if _share_of_title(article, text) > 0.5), None)


def _answers(domain: Domain, article: Article, text: str, intent: Intent) -> bool:
    if _share_of_title(article, text) > 0.5:
        return True
    return _probability(domain, article.title, intent) >= _TITLE_ON_TOPIC


def _probability(domain: Domain, text: str, intent: Intent) -> float:
    """A title such as "Invoices" may be read as a request, and is still on that request's topic."""
    [probabilities] = domain.classifier.probabilities([text])
    on_topic = [each.name for each in domain.intents.values() if intent.name in (each.name, each.otherwise)]
    return sum(probabilities.get(name, 0.0) for name in on_topic)


def _share_of_title(article: Article, text: str) -> float:
    title = set(terms(article.title))
    return len(title & set(terms(text))) / len(title) if title else 0.0
