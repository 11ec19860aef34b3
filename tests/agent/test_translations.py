"""kefu's own phrases in Spanish, Portuguese, French, German and Japanese."""

from datetime import date
from decimal import Decimal
from string import Formatter

import pytest

from kefu import Agent
from kefu.server.views import wording as say_page
from kefu.testing import ScriptedModel, call
from kefu_graphs.dialogue.answer_words import actions_named
from kefu_graphs.phrases import say as say_turn
from kefu_tools.language import TRANSLATED, join_sentences, say, show_date, show_money


def flat(table, above=""):
    phrases = {}
    for name, value in table.items():
        phrases |= flat(value, f"{above}{name}.") if isinstance(value, dict) else {f"{above}{name}": value}
    return phrases


def phrases(language):
    """Each language has lists of its own for answers and for the names of specs."""
    every = flat(say.subjects(language) | say_turn.subjects(language) | say_page.subjects(language))
    return {key: value for key, value in every.items() if not key.startswith(("answers.", "products.specs."))}


def shape(phrase):
    if isinstance(phrase, list):
        return len(phrase)
    return {(name, form) for _, name, form, _ in Formatter().parse(phrase) if name is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_has_only_keys_that_english_has_and_the_same_blanks(language):
    english = phrases("en")
    unlike = [
        key for key, text in phrases(language).items() if key not in english or shape(text) != shape(english[key])
    ]
    assert unlike == []
    assert say.entry(language, "products.specs").keys() == say.entry("en", "products.specs").keys()


def test_every_translation_has_the_same_phrases():
    assert [language for language in TRANSLATED if phrases(language).keys() != phrases("es").keys()] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_confirmation_names_no_action_that_its_english_does_not(language):
    """Or else "yes, refund it" would confirm an exchange."""
    english, translated = phrases("en"), phrases(language)
    parts = ("returns.terms.", "returns.needs_staff", "returns.asking_for_route", "exchanges.costs.")
    for key in [key for key in translated if key.startswith(parts)]:
        assert actions_named(translated[key]) <= actions_named(english[key]), key
    for key in ("returns.no_reason", "returns.quality", "returns.cancel", "exchanges.exchange"):
        assert actions_named(translated[key]) == actions_named(english[key]), key


@pytest.mark.parametrize(
    ("language", "day", "euros", "yuan"),
    [
        ("es", "1 de junio de 2026", "1 999,50 €", "1 999 CNY"),
        ("pt", "1 de junho de 2026", "1.999,50 €", "1.999 CNY"),
        ("fr", "1er juin 2026", "1 999,50 €", "1 999 CNY"),
        ("de", "1. Juni 2026", "1.999,50 €", "1.999 CNY"),
        ("ja", "2026年6月1日", "€1,999.50", "1,999人民元"),
        ("it", "1 June 2026", "€1,999.50", "¥1,999"),
    ],
)
def test_dates_and_money_are_written_the_languages_way(language, day, euros, yuan):
    amounts = [show_money(Decimal("1999.5"), "EUR", language), show_money(Decimal(1999), "CNY", language)]
    assert show_date(date(2026, 6, 1), language) == day
    assert [amount.replace("\u00a0", " ") for amount in amounts] == [euros, yuan]


def test_an_english_sentence_keeps_its_space_among_japanese_ones():
    assert (
        join_sentences(["はい。", "It is done.", "", "It is paid.", "以上。"], "ja")
        == "はい。It is done. It is paid. 以上。"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("request_", "doubt", "yes", "question", "receipt"),
    [
        ("Quiero cancelar mi pedido 70001", "ja ja", "Sí, por favor", "Cancelar el pedido", "se ha cancelado"),
        ("Eu quero cancelar o meu pedido 70001", "já", "pode sim", "Cancelar o pedido", "foi cancelado"),
        ("Je veux annuler ma commande 70001", "merci", "oui merci", "Annuler la commande", "a été annulée"),
        ("Ich möchte die Bestellung 70001 stornieren", "passt schon", "Ja, bitte", "stornieren", "wurde storniert"),
        ("注文70001をキャンセルしたいです", "大丈夫です", "はい", "をキャンセル", "キャンセルしました"),
    ],
)
def test_a_cancellation_is_asked_and_carried_out_in_the_customers_language(
    opened, tmp_path, request_, doubt, yes, question, receipt
):
    agent = opened.enter_context(Agent(model=ScriptedModel([call("cancel_order", order_id="70001")]), home=tmp_path))
    for message in (request_, doubt):
        reply = agent.ask(message)
        assert reply.status == "needs_confirmation"
        assert question in reply.text
    assert receipt in agent.ask(yes).text
