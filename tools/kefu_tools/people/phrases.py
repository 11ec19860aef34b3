"""The approved phrases and questions, which the router and a composed reply say by name."""

from kefu_tools.contract.results import Result
from kefu_tools.language import Language, say


def approved_phrases(language: Language) -> dict[str, str]:
    """The shop's phrases and questions, by name."""
    return {**say.entry(language, "people.phrases"), **say.entry(language, "people.questions")}


def phrase_result(name: str, language: Language) -> Result:
    """A phrase or a question, with the choices that go under it."""
    is_a_question = name in say.entry(language, "people.questions")
    choices = tuple(say.entry(language, "people.choices").get(name, ()))
    return Result(text=approved_phrases(language)[name], choices=choices, ends="needs_input" if is_a_question else None)
