"""The customer's language: telling which it is, and writing phrases, money and dates in it."""

from kefu_tools.language.codes import BUILT_IN, TRANSLATED, Language, built_in
from kefu_tools.language.detection import detect_language
from kefu_tools.language.formats import join_sentences, show_date, show_list, show_money, show_time, show_weekday
from kefu_tools.language.phrases import Phrasebook, Wording, phrase_languages, say, shop_languages

__all__ = [
    "BUILT_IN",
    "TRANSLATED",
    "Language",
    "Phrasebook",
    "Wording",
    "built_in",
    "detect_language",
    "join_sentences",
    "phrase_languages",
    "say",
    "shop_languages",
    "show_date",
    "show_list",
    "show_money",
    "show_time",
    "show_weekday",
]
