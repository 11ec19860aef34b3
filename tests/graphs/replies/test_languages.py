"""A conversation's confirmations and receipts are in its language, with no setting."""

import pytest

from kefu.testing import call
from kefu_graphs.phrases import say


@pytest.mark.parametrize(
    ("language", "asked", "yes"),
    [
        ("es", "Quiero cancelar el pedido 70001", "Sí"),
        ("pt", "Quero cancelar o pedido 70001", "Sim"),
        ("fr", "Annulez la commande 70001", "Oui"),
        ("de", "Bestellung 70001 stornieren", "Ja"),
        ("ja", "注文70001をキャンセル", "はい"),
        ("zh", "取消订单70001", "好的"),
    ],
)
@pytest.mark.slow
def test_the_language_outlasts_a_products_name_and_a_yes(start, language, asked, yes):
    agent = start("?", call("cancel_order", order_id="70001"))
    agent.ask(asked)
    question = agent.ask("Bit desk lamp")
    receipt = agent.ask(yes)
    opening = say(language, "turn.confirm", actions="").partition("\n")[0]
    assert question.text.startswith(opening)
    assert (question.language, receipt.language, len(agent.shop.refunds("70001"))) == (language, language, 1)
    assert "confirm:" not in opening
    assert "cancelled" not in receipt.text
