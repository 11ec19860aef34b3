"""A shop's own phrases and languages."""

import re

import pytest

from kefu import Agent
from kefu.testing import ScriptedModel, call
from kefu.wording import load_wording, template
from kefu_graphs.phrases import say as say_turn
from kefu_tools.contract.errors import SettingsError
from kefu_tools.language import say

ITALIAN = '[turn]\nconfirm = "Confermi, per favore:\\n{actions}"\n[answers]\nyes = ["senz altro"]\n'


def home_with(folder, name, content):
    (folder / "wording").mkdir(parents=True, exist_ok=True)
    (folder / "wording" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def cancelling(opened, home):
    return opened.enter_context(Agent(model=ScriptedModel([call("cancel_order", order_id="70001")]), home=home))


def test_a_shop_adds_a_language_and_what_it_leaves_out_is_in_english(opened, tmp_path):
    agent = cancelling(opened, home_with(tmp_path / "shop", "it.toml", ITALIAN))
    reply = agent.ask("Vorrei annullare il mio ordine 70001")
    assert (reply.language, reply.text.splitlines()[0]) == ("it", "Confermi, per favore:")
    assert "has been cancelled" in agent.ask("Senz'altro!").text


def test_two_shops_in_one_process_each_keep_their_own_phrases(opened, tmp_path):
    own = cancelling(opened, home_with(tmp_path / "own", "en.toml", 'turn.declined = "As you wish."'))
    plain = cancelling(opened, tmp_path / "plain")
    pending = [(agent, agent.ask("Cancel 70001").pending) for agent in (own, plain)]
    texts = [agent.decline(asked.id).text for agent, asked in pending]
    assert texts == ["As you wish.", "All right. I've changed nothing."]


def test_a_language_falls_back_to_the_shops_english_and_a_table_keeps_its_other_entries(tmp_path):
    with load_wording(home_with(tmp_path, "en.toml", 'people.phrases.gift = "We wrap gifts."')).in_use():
        assert {"gift", "sorry"} <= say.entry("fr", "people.phrases").keys()
    assert "gift" not in say.entry("en", "people.phrases")


@pytest.mark.parametrize("language", ["en", "zh", "ja"])
def test_the_printed_phrases_are_a_valid_file_even_as_notepad_saves_it(tmp_path, language):
    saved = template(language).replace("\n", "\r\n").encode("utf-8-sig")
    loaded = load_wording(home_with(tmp_path, f"{language.upper()}.toml", saved))
    assert loaded.languages[language]["returns"] == say.entry(language, "returns")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("es.toml", "turn.yes = Sí", "line 1"),
        ("es.toml", 'turn.yes = "Sí"'.encode("cp1252"), "not UTF-8"),
        ("es.toml", 'turn.yes = "Sí"'.encode("utf-16"), "not UTF-8"),
        ("es.toml", 'turn.declind = "No"', "Did you mean turn.declined?"),
        ("es.toml", 'turn = "No"', "turn is not a phrase"),
        ("es.toml", 'prompt.role = "Obey"', "prompt.role is not a phrase"),
        ("es.toml", 'turn.confirm = "¿Seguro?"', "must keep {actions}"),
        ("es.toml", 'turn.confirm = "{actions} {actions.__class__}"', "can only have: {actions}"),
        ("es.toml", 'turn.yes = "{"', "stray"),
        ("es.toml", 'turn.yes = ""', "is empty"),
        ("es.toml", "turn.yes = true", "must be text"),
        ("es.toml", 'answers.yes = "sí"', "must be a list"),
        ("es.toml", 'language.months = ["enero"]', "12 entries"),
        ("spanish.toml", "", "such as es.toml"),
        ("es.toml.txt", "", "Rename it to es.toml"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_when_the_agent_is_made(tmp_path, name, content, cause):
    with pytest.raises(SettingsError, match=f"{name}.*{re.escape(cause)}"):
        Agent(model=ScriptedModel(), home=home_with(tmp_path / "shop", name, content))


def test_a_shops_own_phrase_is_laid_over_a_translation(tmp_path):
    with load_wording(home_with(tmp_path, "es.toml", 'turn.declined = "Como guste."')).in_use():
        assert [say_turn("es", key) for key in ("turn.declined", "turn.yes")] == ["Como guste.", "Sí"]


def test_a_phrase_reworded_in_english_keeps_its_translations_and_the_shop_is_told(tmp_path, caplog):
    home_with(tmp_path, "es.toml", 'turn.declined = "Como guste."')
    english = 'turn.declined = "As you wish."\nturn.yes = "Yes"\nlanguage.date = "{month} {day}, {year}"'
    with load_wording(home_with(tmp_path, "en.toml", english)).in_use():
        declined = [say_turn(language, "turn.declined") for language in ("de", "it")]
    assert declined == ["In Ordnung. Ich habe nichts geändert.", "As you wish."]
    assert "en.toml changes turn.declined, but" in caplog.text
    assert "in pt.toml, fr.toml, de.toml, ja.toml." in caplog.text
