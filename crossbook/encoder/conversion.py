"""Turns a sentence-transformers folder into an int8 model for CTranslate2."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from ctranslate2.specs import common_spec, transformer_spec
from numpy.typing import NDArray

from crossbook.encoder.encoder import DESCRIPTION_FILE, TOKENIZER_FILE, Description, Pooling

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
_ROWS_AT_ONCE = 8192


def convert(source: Path, target: Path) -> None:
    """Raises ValueError for a model of a kind that the encoder cannot run."""
    config = _read_json(source / "config.json")
    _check_architecture(config)
    pooling = _pooling(source)
    # RoBERTa counts positions from after its padding token.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    max_tokens = config["max_position_embeddings"] - first_position
    if (settings := source / "sentence_bert_config.json").exists():
        max_tokens = min(max_tokens, _read_json(settings).get("max_seq_length") or max_tokens)

    shutil.copyfile(source / TOKENIZER_FILE, target / TOKENIZER_FILE)
    _specification(config, _Weights(source / WEIGHTS_FILE), first_position).save(str(target))
    digest = hashlib.sha256(pooling.encode())
    for name in ("model.bin", TOKENIZER_FILE):
        with (target / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    description = Description(
        fingerprint=digest.hexdigest()[:16], pooling=pooling, dimensions=config["hidden_size"], max_tokens=max_tokens
    )
    (target / DESCRIPTION_FILE).write_text(description.model_dump_json())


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


class _Weights:
    def __init__(self, path: Path) -> None:
        tensors = safetensors.deserialize(path.read_bytes())  # type: ignore[no-untyped-call]
        self._tensors = {name.removeprefix("bert.").removeprefix("roberta."): tensor for name, tensor in tensors}

    def rows(self, name: str) -> int:
        return int(self._tensors[name]["shape"][0])

    def read(self, name: str, rows: slice = slice(None)) -> NDArray[np.float32]:
        tensor = self._tensors[name]
        stored = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}[tensor["dtype"]]
        values = np.frombuffer(tensor["data"], stored).reshape(tensor["shape"])[rows]
        if tensor["dtype"] == "BF16":  # The upper half of a float32, which numpy has no type for.
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32)

    def quantise(self, spec: Any, *names: str) -> None:
        """One scale per row. In blocks, because the word table as float32 would be most of a worker's memory."""
        blocks, scales = [], []
        for name in names:
            for start in range(0, self.rows(name), _ROWS_AT_ONCE):
                block = self.read(name, slice(start, start + _ROWS_AT_ONCE))
                largest = np.abs(block).max(axis=1)
                scales.append(127 / np.where(largest > 0, largest, 127))
                blocks.append(np.rint(block * scales[-1][:, None]).astype(np.int8))
        spec.weight, spec.weight_scale = np.concatenate(blocks), np.concatenate(scales)

    def fill_linear(self, spec: Any, *names: str) -> None:
        self.quantise(spec, *(f"{name}.weight" for name in names))
        spec.bias = np.concatenate([self.read(f"{name}.bias") for name in names])

    def fill_norm(self, spec: Any, name: str) -> None:
        spec.gamma = self.read(f"{name}.LayerNorm.weight")
        spec.beta = self.read(f"{name}.LayerNorm.bias")


def _specification(config: dict[str, Any], weights: _Weights, first_position: int) -> Any:
    stack = transformer_spec.TransformerEncoderSpec(
        num_layers=config["num_hidden_layers"],
        num_heads=config["num_attention_heads"],
        activation=common_spec.Activation.GELU,
        pre_norm=False,
        layernorm_embedding=True,
    )
    stack.scale_embeddings = False
    words = "embeddings.word_embeddings.weight"
    weights.quantise(stack.embeddings[0], words)
    # Every token is of the first type, so that type's vector can be part of each position's.
    positions = weights.read("embeddings.position_embeddings.weight", slice(first_position, None))
    stack.position_encodings.encodings = positions + weights.read("embeddings.token_type_embeddings.weight")[0]
    weights.fill_norm(stack.layernorm_embedding, "embeddings")
    for number, layer in enumerate(stack.layer):
        name = f"encoder.layer.{number}"
        projections, mixer = layer.self_attention.linear
        weights.fill_linear(projections, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        weights.fill_linear(mixer, f"{name}.attention.output.dense")
        weights.fill_norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        weights.fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        weights.fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        weights.fill_norm(layer.ffn.layer_norm, f"{name}.output")

    spec = transformer_spec.TransformerEncoderModelSpec(stack)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    # CTranslate2 insists on a vocabulary, though it is only ever given token numbers.
    spec.register_vocabulary([str(number) for number in range(weights.rows(words))])
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = "0"
    spec.validate()
    return spec
