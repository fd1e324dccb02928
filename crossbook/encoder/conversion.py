"""Turns a sentence-transformers folder into an int8 model for ONNX Runtime."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import onnx

from crossbook.encoder.encoder import DESCRIPTION_FILE, FORMAT, NETWORK_FILE, TOKENIZER_FILE, Description
from crossbook.encoder.network import Architecture, Network, Pooling
from crossbook.encoder.weights import Weights

WEIGHTS_FILE = "model.safetensors"
SOURCE_FILES = [
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
    TOKENIZER_FILE,
    WEIGHTS_FILE,
]
_POOLINGS: dict[str, Pooling] = {"cls": "first", "cls_token": "first", "mean": "mean", "mean_tokens": "mean"}
_THINNING = {"ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283": {2: 0.5, 4: 0.3}}
"""By the hash of a model's weights, because only a measurement shows what it can spare. This one is the default."""


def convert(source: Path, target: Path, *, thinned: bool = True) -> None:
    """Raises ValueError for a model of a kind that the encoder cannot run."""
    config = _read_json(source / "config.json")
    _check_architecture(config)
    pooling = _pooling(source)
    # RoBERTa counts positions from after its padding token.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    max_tokens = config["max_position_embeddings"] - first_position
    if (settings := source / "sentence_bert_config.json").exists():
        max_tokens = min(max_tokens, _read_json(settings).get("max_seq_length") or max_tokens)

    weights_digest = _digest(source / WEIGHTS_FILE)
    architecture = Architecture(
        layers=config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        dimensions=config["hidden_size"],
        epsilon=config["layer_norm_eps"],
        first_position=first_position,
        pooling=pooling,
        thinning=_THINNING.get(weights_digest, {}) if thinned and pooling == "first" else {},
    )
    network = Network(architecture, Weights(source / WEIGHTS_FILE)).build()
    # From a file of their own, the weights are mapped, and processes share them.
    onnx.save(network, target / NETWORK_FILE, save_as_external_data=True, location="weights.bin")
    shutil.copyfile(source / TOKENIZER_FILE, target / TOKENIZER_FILE)
    parts = FORMAT, architecture, weights_digest, _digest(source / TOKENIZER_FILE)
    fingerprint = hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
    description = Description(fingerprint=fingerprint, dimensions=architecture.dimensions, max_tokens=max_tokens)
    (target / DESCRIPTION_FILE).write_text(description.model_dump_json())


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _check_architecture(config: dict[str, Any]) -> None:
    if (kind := config.get("model_type")) not in ("bert", "roberta", "xlm-roberta"):
        raise ValueError(f"its architecture is {kind}, and only BERT and XLM-RoBERTa are supported")
    if config.get("hidden_act") != "gelu" or config.get("position_embedding_type", "absolute") != "absolute":
        raise ValueError("only models with GELU and absolute positions are supported")


def _pooling(source: Path) -> Pooling:
    if not (source / "modules.json").exists():
        raise ValueError("it has no modules.json, so it is not a sentence-transformers model")
    modules = {module["type"].rpartition(".")[2] for module in _read_json(source / "modules.json")}
    if others := modules - {"Transformer", "Pooling", "Normalize"}:
        raise ValueError(f"its {min(others)} layer is not supported")
    config = _read_json(source / "1_Pooling/config.json")
    modes = [key.removeprefix("pooling_mode_") for key, on in config.items() if key.startswith("pooling_mode_") and on]
    mode = "+".join(modes) or str(config.get("pooling_mode"))
    if mode not in _POOLINGS:
        raise ValueError(f"its pooling is {mode}, and only the first token and the mean are supported")
    return _POOLINGS[mode]
