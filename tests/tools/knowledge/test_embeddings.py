import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.knowledge_quality import HINT3, accuracies, faq, hint3
from kefu_tools.knowledge import base
from kefu_tools.knowledge.demo import add_demo_articles
from kefu_tools.knowledge.embeddings import load_embedder
from kefu_tools.knowledge.shelf import Shelf
from tests.tools.knowledge.shelves import DEFAULT_MODEL, add, open_knowledge


def tiny_model(folder, width=8):
    """A one-layer BERT with random weights."""
    shapes = {f"embeddings.{name}_embeddings.weight": (128, width) for name in ("word", "position", "token_type")}
    layer = "encoder.layer.0"
    attention = ("self.query", "self.key", "self.value", "output.dense")
    for name in (*(f"attention.{part}" for part in attention), "intermediate.dense", "output.dense"):
        shapes |= {f"{layer}.{name}.weight": (width, width), f"{layer}.{name}.bias": (width,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (width,), f"{name}.LayerNorm.bias": (width,)}
    header, data, random = {}, b"", np.random.default_rng(0)
    for name, shape in shapes.items():
        tensor = random.standard_normal(shape, np.float32).tobytes()
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [len(data), len(data) + len(tensor)]}
        data += tensor
    folder.mkdir()
    head = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(head).to_bytes(8, "little") + head + data)
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config))
    vocabulary = {word: number for number, word in enumerate(["[UNK]", "[CLS]", "[SEP]", "shipping", "fee", "gift"])}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordPiece", "vocab": vocabulary, **pieces},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)


def test_a_texts_vector_does_not_depend_on_what_is_embedded_with_it(tmp_path):
    one, other = (load_embedder(tiny_model(tmp_path / name)) for name in "ab")
    together = one.embed(["gift", "", "shipping fee " * 20, "fee " * 500])
    assert together.dtype == np.float32
    assert np.linalg.norm(together, axis=1) == pytest.approx([1] * 4)
    assert together[0] == pytest.approx(other.embed(["gift"])[0], abs=1e-5)
    assert one.embed([]).shape == (0, 8)


def test_passages_get_vectors_from_whichever_model_is_there(each_database, database, knowledge, tmp_path):
    add(knowledge, "fees.md", "# Shipping fee\nShipping costs $5.")
    workers = []
    for width in (8, 12):
        model = tiny_model(tmp_path / str(width), width)
        workers.append(open_knowledge(database, model))
        assert workers[-1].prepare()
        assert Shelf(database).without_vectors(model) == []
    assert [worker.search("shipping fee")[0].title for worker in workers] == ["Shipping fee"] * 2


def test_a_search_leaves_a_large_backlog_of_vectors_to_an_import(database, knowledge, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(base, "_EMBEDDED_IN_A_SEARCH", 1)
    add(knowledge, "fees.md", "# Shipping fee\nIt is $5.\n# Gift wrap\nIt is free.")
    hybrid = open_knowledge(database, tiny_model(tmp_path / "model"))
    assert not hybrid.prepare()
    assert "run kefu import knowledge again" in caplog.text
    add(hybrid, "more.md", "# Hours\nNine to five.")
    assert hybrid.prepare()


def test_making_the_demo_or_searching_nothing_loads_no_model(database, monkeypatch):
    monkeypatch.setattr(base, "load_embedder", pytest.fail)
    knowledge = open_knowledge(database, DEFAULT_MODEL)
    assert knowledge.search("returns") == []
    add_demo_articles(knowledge)


def test_a_damaged_model_is_reported_once_and_search_goes_on(database, tmp_path, caplog):
    model = tiny_model(tmp_path / "model")
    os.truncate(f"{model}/model.safetensors", 4000)
    knowledge = open_knowledge(database, model)
    add(knowledge, "fees.md", "# Shipping fee\nShipping costs $5.")
    assert knowledge.search("shipping fee")[0].text == "Shipping costs $5."
    assert caplog.text.count("search is lexical only") == 1


def load_without_a_hub(**environment):
    code = f"from kefu_tools.knowledge.embeddings import load_embedder as load; print(bool(load({DEFAULT_MODEL!r})))"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        environment = os.environ | environment | {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=60)


@pytest.mark.slow
def test_a_hub_that_never_answers_costs_one_line(tmp_path):
    run = load_without_a_hub(HF_HUB_CACHE=str(tmp_path))
    assert run.stdout == "False\n"
    assert len(run.stderr.splitlines()) == 1
    assert "search is lexical only" in run.stderr


@pytest.mark.real_model
def test_a_cached_model_needs_no_hub():
    assert load_embedder(DEFAULT_MODEL)
    run = load_without_a_hub()
    assert (run.stdout, run.stderr) == ("True\n", "")


@pytest.mark.real_model
def test_the_numpy_encoder_gives_the_similarities_that_sentence_transformers_publishes():
    embedder = load_embedder("sentence-transformers/all-MiniLM-L6-v2")
    lovely, *others = embedder.embed(
        ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    )
    assert others @ lovely == pytest.approx([0.6660, 0.1046], abs=0.001)


@pytest.mark.real_model
def test_meaning_is_found_with_no_word_in_common_and_across_languages(database):
    knowledge = open_knowledge(database, DEFAULT_MODEL)
    add(
        knowledge,
        "help.md",
        "# Pets\nDogs and cats are welcome in our shop.\n# Parking\nPark your car behind the shop.",
    )
    assert knowledge.search("May I bring my puppy?")[0].title == "Pets"
    assert knowledge.search("在哪里停车")[0].title == "Parking"


@pytest.mark.real_model
@pytest.mark.skipif(not HINT3.is_dir(), reason="needs ../shared/hint3")
def test_real_questions_are_matched_better_than_by_the_systems_in_the_hint3_paper(database):
    knowledge = open_knowledge(database, DEFAULT_MODEL)
    knowledge.replace({"faq": faq(hint3("train"))})
    in_scope, with_abstention = accuracies(knowledge, hint3("test"))
    assert in_scope > 73.6
    assert with_abstention > 71.3


@pytest.mark.real_model
def test_a_last_line_in_english_finds_the_article_in_the_customers_language(database):
    knowledge = open_knowledge(database, DEFAULT_MODEL)
    add_demo_articles(knowledge)
    query = "上周搬了家 乱七八糟的 好多东西都没归置好\nHow do I get limescale out of a kettle?"
    assert knowledge.search(query, language="zh")[0].title == "电水壶除垢"
