"""With a tiny random BERT, whose vectors can be worked out here."""

import json
import shutil

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, pre_tokenizers

from crossbook.encoder import loading
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.errors import SetupError

WIDTH = 32
LAYER = "encoder.layer.0"
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "max_position_embeddings": 16,
    "layer_norm_eps": 1e-12,
}


def random_weights():
    linear = ["attention.self.query", "attention.self.key", "attention.self.value"]
    linear += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ["embeddings", f"{LAYER}.attention.output", f"{LAYER}.output"]
    shapes = {f"embeddings.{kind}_embeddings.weight": (16, WIDTH) for kind in ("word", "position", "token_type")}
    shapes |= {f"{LAYER}.{name}.weight": (WIDTH, WIDTH) for name in linear}
    shapes |= {f"{LAYER}.{name}.bias": WIDTH for name in linear}
    shapes |= {f"{name}.LayerNorm.{part}": WIDTH for name in norms for part in ("weight", "bias")}
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}
    return weights | {f"{name}.LayerNorm.weight": weights[f"{name}.LayerNorm.weight"] + 1 for name in norms}


WEIGHTS = random_weights()


def reference_states(ids):
    def linear(x, name):
        return x @ WEIGHTS[f"{LAYER}.{name}.weight"].T + WEIGHTS[f"{LAYER}.{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * WEIGHTS[f"{name}.LayerNorm.weight"] + WEIGHTS[f"{name}.LayerNorm.bias"]

    words, places, types = (WEIGHTS[f"embeddings.{k}_embeddings.weight"] for k in ("word", "position", "token_type"))
    x = norm(words[ids] + places[: len(ids)] + types[0], "embeddings")
    query, key, value = (linear(x, f"attention.self.{part}") for part in ("query", "key", "value"))
    attended = softmax(query @ key.T / WIDTH**0.5, axis=1) @ value
    x = norm(x + linear(attended, "attention.output.dense"), f"{LAYER}.attention.output")
    wide = linear(x, "intermediate.dense")
    return norm(x + linear(wide * (1 + erf(wide / 2**0.5)) / 2, "output.dense"), f"{LAYER}.output")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "user_cache_path", lambda _: tmp_path / "cache")
    folder = tmp_path / "my model"
    (folder / "1_Pooling").mkdir(parents=True)
    save_file(WEIGHTS, folder / "model.safetensors")
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "a": 1, "b": 2, "c": 3}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "modules.json").write_text(json.dumps([{"type": "models.Transformer"}, {"type": "models.Pooling"}]))
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_mean_tokens": True}))
    return folder


@pytest.mark.parametrize(("mode", "pool"), [("mean_tokens", lambda x: x.mean(0)), ("cls_token", lambda x: x[0])])
def test_a_folder_is_run_with_its_own_pooling(folder, mode, pool):
    (folder / "1_Pooling/config.json").write_text(json.dumps({f"pooling_mode_{mode}": True}))
    expected = pool(reference_states([3, 1, 2, 1]))
    assert load_encoder(str(folder)).encode(["c a b a"])[0] @ expected / np.linalg.norm(expected) > 0.999


def test_a_model_from_the_hub_needs_no_network_the_second_time(folder, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: folder)
    first = load_encoder("some/model")
    assert load_encoder("some/model") is first
    shutil.rmtree(folder)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", None)
    assert loading._load.__wrapped__("some/model").fingerprint == first.fingerprint


def test_a_download_draws_no_progress_bar_into_a_log(folder, capsys):
    loading._load.__wrapped__(DEFAULT_MODEL)
    assert "Fetching" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", CONFIG | {"model_type": "mpnet"}, "its architecture is mpnet"),
        ("modules.json", [{"type": "models.Dense"}], "Dense layer is not supported"),
        ("1_Pooling/config.json", {"pooling_mode_max_tokens": True}, "its pooling is max_tokens"),
        ("model.safetensors", "cut off", "header"),
    ],
)
def test_a_model_that_cannot_be_run_is_refused_with_the_cause_and_the_ways_out(folder, file, content, cause):
    (folder / file).write_text(json.dumps(content))
    with pytest.raises(SetupError, match=f"{cause}.*CROSSBOOK_MODEL=none"):
        load_encoder(str(folder))


def test_a_missing_folder_is_not_looked_for_on_the_hub(folder):
    with pytest.raises(SetupError, match="no such folder"):
        load_encoder(str(folder / "missing"))


def test_none_means_no_model():
    assert load_encoder("none") is None
