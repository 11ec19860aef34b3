from pathlib import Path

import pytest

from kefu import SettingsError
from kefu.settings import load_settings
from kefu.testing import ScriptedModel


def write_toml(tmp_path, content):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "kefu.toml").write_bytes(content)


def test_arguments_beat_the_environment_which_beats_dotenv_which_beats_the_file(tmp_path, monkeypatch):
    write_toml(tmp_path, b'model = "file"\n[limits]\nsteps = 3\ntokens = 9\n')
    assert load_settings().model == "file"
    Path(".env").write_text("KEFU_MODEL=dotenv\nKEFU_LIMITS__STEPS=4\n")
    assert load_settings().model == "dotenv"
    monkeypatch.setenv("KEFU_MODEL", "environment")
    assert load_settings().model == "environment"
    settings = load_settings(model="argument")
    assert (settings.model, settings.limits.steps, settings.limits.tokens) == ("argument", 4, 9)


def test_a_file_saved_by_notepad_is_read(tmp_path):
    write_toml(tmp_path, '[shop]\r\nname = "小店"\r\n'.encode("utf-8-sig"))
    assert load_settings().shop.name == "小店"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[shop]\nname = "小店"'.encode("gbk"), "not UTF-8"),
        (b"[shop", "Cannot read"),
        (b'[shop]\ntime_zone = "Mars/Base"', "shop.time_zone"),
        (b"[shop.policy]\nno_reason_dayz = 7", "no such setting"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(tmp_path, content, cause):
    write_toml(tmp_path, content)
    with pytest.raises(SettingsError, match=cause) as raised:
        load_settings()
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("variable", ["OPENAI_BASE_URL", "KEFU_BASE_URL"])
def test_the_server_is_named_by_either_variable_and_keeps_the_order_of_sources(tmp_path, monkeypatch, variable):
    write_toml(tmp_path, b'base_url = "http://file"\napi_key = "in-file"\n')
    monkeypatch.setenv("BASE_URL", "http://of-another-program")
    assert load_settings().base_url == "http://file"
    Path(".env").write_text("KEFU_BASE_URL=http://dotenv\nOTHER=1\nKEFU_UNKNOWN=1\n")
    assert load_settings().base_url == "http://dotenv"
    monkeypatch.setenv(variable, "http://environment")
    assert load_settings().base_url == "http://environment"
    settings = load_settings(base_url="http://argument")
    assert (settings.base_url, settings.api_key.get_secret_value()) == ("http://argument", "in-file")


def test_dotenv_can_name_the_home_whose_file_is_then_read(tmp_path, monkeypatch):
    write_toml(tmp_path, b'model = "file"\n')
    monkeypatch.setenv("KEFU_HOME", "")
    Path(".env").write_text("KEFU_HOME=home\n", encoding="utf-8-sig")
    assert (load_settings().home, load_settings().model) == (tmp_path / "home", "file")


def test_a_chosen_strategy_can_be_told_from_the_default():
    unset, chosen = load_settings(strategy=None), load_settings(strategy="tools")
    assert unset.strategy == chosen.strategy == "tools"
    assert ("strategy" in unset.model_fields_set, "strategy" in chosen.model_fields_set) == (False, True)


def test_variables_keep_their_text_and_extra_fields_are_json(monkeypatch):
    monkeypatch.setenv("KEFU_SERVER__ALLOWED_ORIGINS", "https://a.example,https://b.example")
    monkeypatch.setenv("KEFU_KUAIDI100__CARRIERS__某某快递", "123")
    monkeypatch.setenv("KEFU_SHOP__NAME", "[1]")
    monkeypatch.setenv("KEFU_EXTRA_BODY", '{"thinking": {"type": "disabled"}}')
    monkeypatch.setenv("KEFU_EXTRA_BODY__ENABLE_THINKING", "false")
    settings = load_settings()
    assert settings.server.allowed_origins == ("https://a.example", "https://b.example")
    assert (settings.kuaidi100.carriers, settings.shop.name) == ({"某某快递": "123"}, "[1]")
    assert settings.extra_body == {"thinking": {"type": "disabled"}, "enable_thinking": False}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"OPENAI_BASE_URL=localhost", r"base_url \(OPENAI_BASE_URL"),
        (b"KEFU_LIMITS__STEPS=many", r"limits.steps \(KEFU_LIMITS__STEPS"),
        (b"KEFU_LIMITS__STEPZ=1", "no such setting"),
        (b"KEFU_LIMITS=1", "limits"),
        (b"KEFU_EXTRA_BODY={thinking", "extra_body.*JSON"),
        ("KEFU_SHOP__NAME=小店".encode("gbk"), "not UTF-8"),
    ],
)
def test_a_bad_variable_gets_one_line_that_names_it(line, cause):
    Path(".env").write_bytes(line)
    with pytest.raises(SettingsError, match=cause) as raised:
        load_settings()
    assert "\n" not in str(raised.value)


def test_a_chat_model_given_as_the_reviewer_is_kept_as_it_is_beside_the_files_settings(tmp_path, monkeypatch):
    monkeypatch.delenv("KEFU_REPLIES__MODE")
    write_toml(tmp_path, b'[replies]\nmode = "reviewed"\n')
    reviewer = ScriptedModel()
    replies = load_settings(replies={"reviewer": reviewer}).replies
    assert replies.reviewer is reviewer
    assert replies.mode == "reviewed"
