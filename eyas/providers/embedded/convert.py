"""Turns a Llama-family safetensors model into a Q8_0 GGUF file, with no torch."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_Q8 = gguf.GGMLQuantizationType.Q8_0
_Q8_BLOCK = 32


def convert(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    if config.get("model_type") not in ("llama", "mistral"):
        raise ValueError(f"only Llama-family models can be converted, not {config.get('model_type')}; use a GGUF")
    heads = config["num_attention_heads"]
    kv_heads = config.get("num_key_value_heads") or heads
    head_size = config.get("head_dim") or config["hidden_size"] // heads

    writer = gguf.GGUFWriter(target, "llama", use_temp_file=True)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    _add_rope(writer, config, head_size)
    _add_vocabulary(writer, folder, config["vocab_size"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in _tensors(folder):
        if rotated_heads := heads if "q_proj" in name else kv_heads if "k_proj" in name else 0:
            # Transformers rotates a head's two halves against each other, llama.cpp neighbouring pairs.
            tensor = tensor.reshape(rotated_heads, 2, -1, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)
        if (gguf_name := names.get_name(name, try_suffixes=(".weight", ".bias"))) is None:
            raise ValueError(f"{name} is no tensor of a Llama model")
        if tensor.ndim == 2 and tensor.shape[1] % _Q8_BLOCK == 0:
            writer.add_tensor(gguf_name, gguf.quantize(tensor, _Q8), raw_dtype=_Q8)
        else:
            writer.add_tensor(gguf_name, tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(folder: Path) -> Iterator[tuple[str, Floats]]:
    files = sorted(folder.glob("model*.safetensors"))
    if not files:
        raise ValueError("the folder has no GGUF or safetensors weights")
    for file in files:
        raw = np.memmap(file, mode="r")
        start = 8 + int(raw[:8].view("<u8")[0])
        for name, entry in json.loads(raw[8:start].tobytes()).items():
            if name == "__metadata__" or name.endswith("inv_freq"):
                continue
            data = np.array(raw[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]])
            if entry["dtype"] == "BF16":
                values = (data.view("<u2").astype("<u4") << 16).view("<f4")
            elif entry["dtype"] in ("F16", "F32"):
                values = data.view("<f2" if entry["dtype"] == "F16" else "<f4").astype(np.float32)
            else:
                raise ValueError(f"weights of type {entry['dtype']} cannot be converted; use a GGUF")
            yield name, values.reshape(entry["shape"])


def _add_rope(writer: gguf.GGUFWriter, config: dict[str, Any], head_size: int) -> None:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    base = rope.get("rope_theta") or config.get("rope_theta") or 10_000.0
    writer.add_rope_freq_base(base)
    writer.add_rope_dimension_count(head_size)
    kind = rope.get("rope_type") or rope.get("type") or "default"
    if kind == "llama3":
        # Slow rotations are stretched by the factor, fast ones kept, and those between blended.
        turns = rope["original_max_position_embeddings"] / (math.tau * base ** (np.arange(0, head_size, 2) / head_size))
        kept = np.clip((turns - rope["low_freq_factor"]) / (rope["high_freq_factor"] - rope["low_freq_factor"]), 0, 1)
        writer.add_tensor("rope_freqs.weight", (1 / ((1 - kept) / rope["factor"] + kept)).astype(np.float32))
    elif kind != "default":
        raise ValueError(f"rope scaling of type {kind} cannot be converted; use a GGUF")


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    if tokenizer["model"].get("type", "BPE") != "BPE":
        raise ValueError("only BPE tokenizers can be converted; use a GGUF")
    sentencepiece = bool(tokenizer["model"].get("byte_fallback"))
    tokens, types = [f"[PAD{index}]" for index in range(size)], [gguf.TokenType.UNUSED] * size
    for text, index in tokenizer["model"]["vocab"].items():
        is_byte = sentencepiece and len(text) == 6 and text.startswith("<0x")
        tokens[index], types[index] = text, gguf.TokenType.BYTE if is_byte else gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    if sentencepiece:
        writer.add_tokenizer_model("llama")
        # SentencePiece numbers its pieces in the order in which it merges them.
        writer.add_token_scores([-float(index) for index in range(size)])
    else:
        splitting = json.dumps(tokenizer.get("pre_tokenizer"))
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(
            "smollm" if "Digits" in splitting else "llama-bpe" if "{1,3}" in splitting else "gpt-2"
        )
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    gguf.SpecialVocab(folder, load_merges=not sentencepiece, n_vocab=size).add_to_gguf(writer, quiet=True)
