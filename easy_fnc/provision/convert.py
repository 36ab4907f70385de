"""A model's safetensors as a quantized GGUF file.

Ollama's own import names the wrong pre-tokenizer for SmolLM2, which garbles JSON and code without any error,
and its result cannot be mended through the API. Writing the file here also works for a remote server.
"""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from easy_fnc.common.files import read_text
from easy_fnc.errors import SetupError
from easy_fnc.provision.families import Family, family_of
from easy_fnc.provision.setup import Advance

_ROWS_AT_ONCE = 4096  # bounds the memory that a large tensor takes


def read_family(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The model's configuration and tokenizer, if they are those of a verified family."""
    try:
        config, tokenizer = (json.loads(read_text(folder / f, SetupError)) for f in ("config.json", "tokenizer.json"))
    except ValueError as cause:
        raise SetupError(f"A JSON file in {folder} is damaged ({cause}). Download the model again.") from cause
    family_of(config, tokenizer)
    return config, tokenizer


def write_gguf(folder: Path, target: Path, advance: Advance) -> None:
    config, tokenizer = read_family(folder)
    family = family_of(config, tokenizer)
    tensors = {name: t for file in folder.glob("*.safetensors") for name, t in SafetensorsLocal(file).tensors.items()}
    if not tensors:
        raise SetupError(f"{folder} holds no .safetensors file. Download the model's weights into it.")
    writer = gguf.GGUFWriter(target, family.model_type)
    _describe_model(writer, config, family)
    _describe_tokenizer(writer, config, tokenizer, family)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    done, total = 0, sum(tensor.data_range.size for tensor in tensors.values())
    for name, tensor in tensors.items():
        weights, stored_name = _floats(tensor), names.get_name(name, try_suffixes=(".weight",)) or name
        if count := heads.get(name.split(".")[-2]):
            # transformers keeps the two halves of each rotary pair apart; GGUF interleaves them.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 2:
            # The embedding also scores the next token, and suffers most from coarse weights.
            is_embedding = stored_name in ("token_embd.weight", "output.weight")
            kind = gguf.GGMLQuantizationType["Q8_0" if is_embedding else family.quantization.upper()]
            blocks = np.split(weights, range(_ROWS_AT_ONCE, len(weights), _ROWS_AT_ONCE))
            packed = np.concatenate([gguf.quants.quantize(block, kind) for block in blocks])
            writer.add_tensor(stored_name, packed, raw_dtype=kind)
        else:
            writer.add_tensor(stored_name, weights)
        done += tensor.data_range.size
        advance(done, total)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _floats(tensor: LocalTensor) -> NDArray[np.float32]:
    data = np.asarray(tensor.mmap_bytes())
    if tensor.dtype == "BF16":
        return gguf.quants.dequantize(data.reshape(*tensor.shape[:-1], -1), gguf.GGMLQuantizationType.BF16)
    if tensor.dtype not in ("F16", "F32"):
        raise SetupError(f"The weights are stored as {tensor.dtype}. Use the model's unquantized release.")
    return data.view(np.float16 if tensor.dtype == "F16" else np.float32).astype(np.float32).reshape(tensor.shape)


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any], family: Family) -> None:
    writer.add_basename(family.name)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{family.quantization.upper()}"])
    for key, setting in family.scales.items():
        writer.add_float32(f"{family.model_type}.{key}", config[setting])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base((config.get("rope_parameters") or config)["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], family: Family
) -> None:
    added = tokenizer["added_tokens"]
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    types = {t["content"]: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for t in added}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
