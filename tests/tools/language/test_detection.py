import pytest

from kefu_tools.language.detection import detect_language, suits_the_customer

SENTENCES = {
    "en": ["Cancel order 70001", "La Mer cream arrived broken", "Where is my 扫地机?"],
    "es": ["Cancela el pedido 70001", "no me ha llegado", "Quiero devolver el Bit S10 Pro Robot Vacuum"],
    "pt": ["Quero cancelar o pedido 70001", "Cancele o pedido 70001, por favor", "nao recebi meu pedido"],
    "fr": ["Annulez la commande 70001", "ou est ma commande", "Mon colis n’est pas arrivé"],
    "de": ["Bestellung 70001 stornieren", "Was kostet der Versand?"],
    "ja": ["注文70001取消希望", "返品希望", "了解しました", "Bit S10 Pro Robot Vacuum を返品したいです"],
    "zh": ["取消订单70001", "Robot Vacuum 多少钱", "奈雪の茶有货吗"],
    "pl": ["Gdzie jest moje zamówienie?"],
    "th": ["คำสั่งซื้อของฉันอยู่ที่ไหน"],
}
NO_SENTENCES = [
    "#W1234567",
    "order 88231",
    "OK thanks",
    "Yes",
    "wireless noise cancelling headphones",
    "The North Face Jacket",
    "扫地机器人",
    "美的空调",
    "12 rue de la Paix, 75002 Paris",
    "Calle Mayor 5, 28013 Madrid",
]


@pytest.mark.parametrize("language", SENTENCES)
def test_a_sentence_shows_its_language_whatever_came_before(language):
    for text in SENTENCES[language]:
        for before in ("en", "zh", "es"):
            assert detect_language(text, before) == detect_language(text, before, earlier=["words"]) == language, text


@pytest.mark.parametrize("language", ["en", "zh", "es", "pt", "fr", "de", "ja"])
def test_a_name_a_number_or_a_word_does_not_change_a_conversations_language(language):
    for text in NO_SENTENCES:
        assert detect_language(text, language, earlier=SENTENCES[language]) == language, text


@pytest.mark.parametrize(("text", "language"), [("Hola", "es"), ("Bom dia", "pt"), ("headphones cracked", "en")])
def test_a_word_is_enough_until_the_customer_has_shown_a_language(text, language):
    assert detect_language(text, "zh", earlier=["88231"]) == language


@pytest.mark.parametrize(
    ("message", "reply", "suits"),
    [
        ("Onde está o meu pedido?", "O pedido 88231 foi entregue em 22 de junho.", True),
        ("Onde está o meu pedido?", "订单 88231 已于6月22日签收。", False),
        ("Onde está o meu pedido?", "Su pedido 88231 fue entregado el 22 de junio.", False),
        ("Where is my order?", "Ihre Bestellung wurde am 22. Juni geliefert.", False),
        ("Where is my order?", "Ваш заказ был доставлен 22 июня.", False),
        ("注文はどこですか", "您的订单已于6月22日签收。", False),
        ("我的订单呢", "ご注文は6月22日に配達されました。", False),
        ("Where is my order?", "The courier wrote “您的快件已签收”, so it has arrived.", True),
        ("Can you answer in Chinese?", "可以，请问有什么可以帮您？", True),
        ("Отмените заказ", "Ваш заказ был доставлен 22 июня.", True),
        ("Gdzie jest moje zamówienie?", "Your order was delivered on 22 June.", False),
        ("Wo ist meine Bestellung?", "SF1234567890", True),
    ],
)
def test_a_reply_must_be_in_the_customers_language_or_one_that_they_ask_for(message, reply, suits):
    assert suits_the_customer(reply, detect_language(message, "zh"), [message]) == suits
