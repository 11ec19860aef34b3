"""What a typed message says to a confirmation."""

import pytest

from kefu_graphs.dialogue.answers import TypedAnswer, read_answer

REFUND = "Refund ¥1,999 for order 88231 (Bit S10 Pro robot vacuum), as faulty"
CANCEL = "Cancel order 70001 and refund ¥199"
ADDRESS = "Change the address of order 70001 to 88 Century Avenue"


def readings(messages, question=REFUND, language="en"):
    return {message: read_answer(message, question, language).kind for message in messages.split("|")}


def only(reading, *args):
    assert readings(*args) == dict.fromkeys(args[0].split("|"), reading)


def test_a_plain_yes_confirms_in_any_language():
    only("yes", "yes|YES!|Yes, please.|确认|好的，谢谢|Sí, confirmo|si|はい|はい、お願いします|👍|👍🏽")
    only("yes", "ok 👍|Oui, merci|Ja bitte|Да|네")
    only("yes", "退吧|Yes, refund it|确认退款|ＯＫ|نعم|हाँ|Sim|vâng")
    only("yes", "Yes, change it|改吧|yes, change the address", ADDRESS)
    only("yes", "Yes, cancel it|确认取消|yes cancel my order", CANCEL)


def test_thanks_do_not_spoil_a_yes():
    only("yes", "yep, thanks a lot|可以的 麻烦了|yes please, cheers|好的亲 辛苦了|Perfect, thank you so much")


@pytest.mark.parametrize(
    ("message", "rest"),
    [
        ("Yes, thank you. Also, has my jigsaw shipped?", "Also, has my jigsaw shipped?"),
        ("好的 钱多久到", "钱多久到"),
        ("yes and when will I get the money", "and when will I get the money"),
        ("确认，另外台灯也帮我取消", "另外台灯也帮我取消"),
        ("yes, and cancel 70001 too", "and cancel 70001 too"),
    ],
)
def test_a_yes_that_goes_on_to_another_matter_confirms(message, rest):
    assert read_answer(message, REFUND, "en") == TypedAnswer("yes", rest)


def test_a_yes_with_a_condition_a_change_or_a_doubt_does_not():
    only("other", "yes, also can you make it store credit instead|ok who pays the postage")
    only(
        "other",
        "yes when the courier has been, but not before|y is my refund so low|好的 等我收到新的再退|可以退运费吗",
    )
    only("other", "yes when I get home|sure, what if I lose the box?|是 谁出运费")


@pytest.mark.parametrize(
    "message",
    [
        *("你好", "您好", "对了，运费谁出？", "你好，退款多久到账？", "退货，运费谁出？", "嗯嗯，运费谁出？"),
        *("嗯，还有其他办法吗？", "好的，那我不退了，怎么换货？", "好的，怎么换货？"),
        *("Exactly how much will I get back?", "Please confirm how much I'll get", "Confirm which order?"),
        *("Oh ok, what are my other options?", "ok and how much do I get back?", "Yes, how about an exchange?"),
        *("Yes, and keep the lamp", "Yes, and don't refund the lamp", "Yes, and make that 21 Garden Road"),
        *("Yes, and to my PayPal", "yes, and in cash", "Yes, and as store credit"),
    ],
)
def test_a_greeting_a_question_or_a_retraction_with_a_yes_word_in_it_does_not_confirm(message):
    assert read_answer(message, REFUND, "en").kind != "yes"


def test_giving_up_declines_and_a_question_does_not():
    only("no", "算了不取消了|actually never mind, I'll keep it|no, I meant the lamp|don't cancel my order", CANCEL)
    only("other", "no tracking number yet?|can I leave it with a neighbour?|不取消的话什么时候发货", CANCEL)


def test_giving_up_under_a_condition_does_not_decline():
    only(
        "other",
        "if it arrives tomorrow, don't cancel it|leave it, unless it is late|等等，要是明天能到我就不取消了",
        CANCEL,
    )
    only("no", "Never mind, I'll keep it. Tell me if it is late", CANCEL)


def test_a_smiley_or_a_sigh_does_not_spoil_a_yes():
    only("yes", "sure thing :)|yes :-D|ok ;)|好的^_^|ugh fine")
    only("unclear", "yes :(|:)|ugh")


def test_a_plain_no_declines():
    only("no", "no|No thanks|不用了|不退了|don't refund it|いいえ|Não|Нет|👎|cancel|算了吧|ไม่ใช่|No, gracias")
    only("no", "don't cancel it|不要取消", CANCEL)


def test_a_condition_or_a_new_request_is_answered_as_a_message():
    only(
        "other",
        "yes, but only half|Yes but|Sí, pero solo la mitad|好的，但是先别退|Where is 70002?",
    )
    only(
        "other",
        "Yes, change it|cancel my order|转人工|human|退货政策是什么|yes if it is free",
    )
    only("other", "はい、でも半分だけ|70002|yesterday")
    only("other", "yes " * 100)
    only("other", "correct the address|change the address|yes, to 5 Nanjing Road", ADDRESS)


def test_what_is_neither_is_asked_again():
    only(
        "unclear",
        "hmm|maybe|I'm not sure|嗯…让我想想|yes no|yes?|🤔|?|好不好|可以吗|thanks|yes 😡|not ok|不确定",
    )
    only("unclear", "cancel|取消|refund it", CANCEL)


@pytest.mark.parametrize(("language", "reading"), [("pl", "yes"), ("id", "other")])
def test_a_word_that_is_no_elsewhere_confirms_only_in_its_own_language(language, reading):
    only(reading, "tak", REFUND, language)
