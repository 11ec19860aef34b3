"""What a typed message in Spanish, Portuguese, French, German or Japanese says to a confirmation."""

import pytest

from kefu_graphs.dialogue.answers import is_the_word_confirm, read_answer
from kefu_graphs.phrases import say
from kefu_tools.language import TRANSLATED, Wording, detect_language
from kefu_tools.language import say as say_result

CONFIRM = {
    "es": "Sí|si|¡Sí, por favor!|«sí»|vale, gracias|ok gracias|sí, confirmo|de acuerdo, adelante|claro que sí 🙏"
    "|Sí, reembólsalo|sí, es correcto|Sí, ¿cuándo recibiré el dinero?|Sí. ¿Y dónde está mi lámpara?"
    "|sí, y cancela también el pedido 70002|Confirmo, ¿cuánto tarda?|yes, please|sí :)",
    "pt": "Sim|sim, por favor|pode sim|Sim, pode reembolsar|confirmo, obrigada|ok obrigado|isso mesmo|tá bom"
    "|Sim, quando vou receber o dinheiro?|Sim. E onde está a minha luminária?|sim, e cancele também o 70002",
    "fr": "Oui|oui merci|Oui, s’il vous plaît|d'accord|« oui »|Je confirme !|oui c'est bon|ok, allez-y|ça marche"
    "|Oui, remboursez-moi|Oui, quand serai-je remboursé ?|Oui. Et où est ma lampe ?|oui, et annulez aussi la 70002",
    "de": "Ja|ja bitte|Ja, gerne!|„ja“|ok danke|Ich bestätige|bestatigen|passt, danke|Ja, bitte erstatten"
    "|Ja, wann bekomme ich das Geld?|Ja. Und wo ist meine Lampe?|ja, und stornieren Sie auch 70002",
    "ja": "はい|はい。|はい、お願いします|「はい」|確定|お願いいたします|OKです|了解|はい、それで大丈夫です"
    "|返金してください|はい、返金をお願いします|はい、いつ頃返金されますか？|お願いします。あと、ランプはどこですか",
}
DECLINE = {
    "es": "No|no, gracias|mejor no|claro que no|déjalo así|cancelar|no, me refería a la lámpara|olvídalo, me lo quedo",
    "pt": "Não|nao obrigado|melhor não|claro que não|deixa pra lá|não reembolse|Não, eu quis dizer a luminária",
    "fr": "Non|non merci|non c'est bon|surtout pas|laissez tomber|ne remboursez pas|Finalement je le garde",
    "de": "Nein|nein danke|lieber nicht|bitte nicht erstatten|abbrechen|natürlich nicht|Ach, ich behalte es doch",
    "ja": "いいえ|いいえ、結構です|いえ、大丈夫です|ううん|不要です|返金しないでください|やっぱりやめます|キャンセル",
}
NEITHER = {
    "es": "si es gratis|si también me devuelven el envío|si además pagan el envío|ok si también va el envío|¿sí?"
    "|sí, si es gratis|sí, pero solo la mitad|sí, cuando llegue el nuevo|sí, y que sea a otra tarjeta|sí, como vale"
    "|sí, y no devuelvas la lámpara|vale, ¿quién paga el envío?|sí, siempre y cuando sea hoy"
    "|sí, si es correcto|creo que sí"
    "|y|¿y?|ya|ya está bien|ja ja ja|y gracias|así está bien|gracias|sí, cámbialo|sí, espera|sí no|bueno"
    "|y si|el vale por favor|el correcto|sí, y a mi otra cuenta|sí, y el resto déjalo|vale y cuánto me devuelven",
    "pt": "sim, se for grátis|sim, mas só metade|sim, é para outro endereço|sim e melhor trocar|sim, quando chegar"
    "|pode ser que sim|acho que sim|tudo bem|tudo bem?|pode deixar|pode reembolsar?|já|vale|vale, por favor|dá"
    "|no cartão|certo, quem paga o frete?|sim, também quero que seja em outro cartão|obrigado|pode trocar"
    "|o certo|está certo isso|sim, aproveitando, no pix",
    "fr": "oui, plus tard|ok, plus tard|oui plus les frais de port|oui, si c'est gratuit|oui mais la moitié|oui ?"
    "|oui, quand je l'aurai reçu|oui, ou un échange|oui, et gardez la lampe|oui, et sur une autre carte|merci"
    "|c'est bon merci|d'accord, qui paie le retour ?|pas tout à fait|je pense que oui|oui, attendez|oui, échangez-le"
    "|oui, et à mon nouveau compte|ok et combien je récupère",
    "de": "ja, also nur wenn es kostenlos ist|ok, also nein|ja also eigentlich nicht|ja, wenn es kostenlos ist|ja?"
    "|ja, aber nur die Hälfte|ja, und zwar auf ein anderes Konto|ja, und die Lampe bleibt aber hier|ja ja|ja nicht"
    "|jein|passt schon|danke|da|doch|alles klar, wer zahlt den Versand?|genau wie viel?|ja, Moment|ja, umtauschen"
    "|stimmt das|passt das|ja und|ja, und auf mein Sparkonto",
    "ja": "大丈夫です|結構です|いいです|はい、結構です|はい、大丈夫です|はい？|そうですか|ええと|ばいばい|確認します"
    "|はい、でも半分だけ|はい、無料なら|はい、あとで|はい、あと別のカードにしてください|はい、ちょっと待って"
    "|はい、送料はいくらですか|返金できますか|交換でお願いします|そのままでお願いします|ありがとうございます"
    "|はい、あとは結構です|はい、それとも交換|はい、ちなみにPayPalでお願いします",
}


def kinds(messages, language, key="returns.quality"):
    """Each message as it is read after kefu's own question, in the language that kefu takes it to be in."""
    question = say_result(language, key, amount="30", id="88231", items="S10")
    return {
        text: read_answer(text, question, detect_language(text, language), asked_in=language).kind
        for text in messages.split("|")
    }


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_plain_yes_confirms_and_so_does_one_that_goes_on_to_another_matter(language):
    assert [text for text, kind in kinds(CONFIRM[language], language).items() if kind != "yes"] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_no_declines(language):
    assert [text for text, kind in kinds(DECLINE[language], language).items() if kind != "no"] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_condition_a_change_a_question_or_a_doubt_settles_nothing(language):
    assert [text for text, kind in kinds(NEITHER[language], language).items() if kind in ("yes", "no")] == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "si llega mañana, no lo canceles"),
        ("pt", "se chegar amanhã, não cancele"),
        ("fr", "n'annulez pas, si le colis arrive demain"),
        ("de", "wenn es morgen kommt, bitte nicht stornieren"),
        ("ja", "明日届くなら、キャンセルしないでください"),
    ],
)
def test_giving_up_under_a_condition_is_answered_as_a_message(language, text):
    assert kinds(text, language, "returns.cancel") == {text: "other"}


@pytest.mark.parametrize(
    ("language", "bare", "agreed"),
    [
        ("es", "cancelar", "sí, cancela mi pedido"),
        ("pt", "cancelar", "sim, pode cancelar o pedido"),
        ("fr", "annuler", "oui, annulez ma commande"),
        ("ja", "キャンセル", "はい、注文をキャンセルしてください"),
    ],
)
def test_cancel_alone_may_mean_the_order_or_the_question(language, bare, agreed):
    assert kinds(f"{bare}|{agreed}", language, "returns.cancel") == {bare: "unclear", agreed: "yes"}


@pytest.mark.parametrize("text", ["the sim", "sim please", "da bitte", "Ja, also nein", "oui, plus tard", "si and so"])
def test_words_of_two_languages_make_no_yes(text):
    assert read_answer(text, "Refund ¥30", "en").kind != "yes"


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_words_that_the_question_asks_for_are_understood(language):
    yes, no, confirm = (say(language, key) for key in ("turn.yes", "turn.no", "questions.confirm"))
    assert kinds(f"{yes}|{no}|{confirm}", language) == {yes: "yes", no: "no", confirm: "yes"}
    assert yes.lower() in say(language, "turn.confirm", actions="")
    assert confirm.lower() in say(language, "turn.confirm_by_word", actions="")
    assert is_the_word_confirm(f"{confirm.upper()}!")
    assert not is_the_word_confirm(yes)
    assert not is_the_word_confirm(f"{confirm}?")


def test_a_shops_words_add_to_those_of_a_translated_language():
    with Wording({"es": {"answers": {"yes": ["órale"]}}}).in_use():
        assert kinds("órale, gracias|sí", "es") == {"órale, gracias": "yes", "sí": "yes"}
