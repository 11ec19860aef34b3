"""What a typed message says to a confirmation."""

import pytest

from kefu_graphs.nodes.answers import read_answer

REFUND = "Refund ¥1,999 for order 88231 (Bit S10 Pro robot vacuum), as faulty"
CANCEL = "Cancel order 70001 and refund ¥199"
ADDRESS = "Change the address of order 70001 to 88 Century Avenue"


def readings(messages, question=REFUND, language="en"):
    return {message: read_answer(message, question, language) for message in messages.split("|")}


def only(reading, *args):
    assert readings(*args) == dict.fromkeys(args[0].split("|"), reading)


def test_a_plain_yes_confirms_in_any_language():
    only("yes", "yes|YES!|Yes, please.|确认|好的，谢谢|Sí, confirmo|si|はい|はい、お願いします|👍|👍🏽")
    only("yes", "ok 👍|Oui, merci|Ja bitte|Да|네")
    only("yes", "退吧|Yes, refund it|确认退款|ＯＫ|نعم|हाँ|Sim|vâng")
    only("yes", "Yes, change it|改吧|yes, change the address", ADDRESS)
    only("yes", "Yes, cancel it|确认取消|yes cancel my order", CANCEL)


def test_a_plain_no_declines():
    only("no", "no|No thanks|不用了|不退了|don't refund it|いいえ|Não|Нет|👎|cancel|算了吧|ไม่ใช่|No, gracias")
    only("no", "don't cancel it|不要取消", CANCEL)


def test_a_condition_or_a_new_request_is_answered_as_a_message():
    only(
        "other",
        "yes, but only half|Yes but|Sí, pero solo la mitad|好的，但是先别退|yes, and cancel 70001|Where is 70002?",
    )
    only(
        "other", "Yes, change it|cancel my order|转人工|human|退货政策是什么|yes if it is free|はい、でも半分だけ|70002"
    )
    only("other", "yes " * 100)
    only("other", "correct the address|change the address|yes, to 5 Nanjing Road", ADDRESS)


def test_what_is_neither_is_asked_again():
    only(
        "unclear",
        "hmm|maybe|I'm not sure|嗯…让我想想|yes no|yes?|🤔|?|asdf|好不好|可以吗|thanks|yes 😡|not ok|不确定|yesterday",
    )
    only("unclear", "cancel|取消|refund it", CANCEL)


@pytest.mark.parametrize(("language", "reading"), [("pl", "yes"), ("id", "unclear")])
def test_a_word_that_is_no_elsewhere_confirms_only_in_its_own_language(language, reading):
    only(reading, "tak", REFUND, language)
