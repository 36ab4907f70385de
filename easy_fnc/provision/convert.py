"""SmolLM2's safetensors as a Q8_0 GGUF file.

Ollama's own import names the wrong pre-tokenizer for this family, which garbles JSON and code without any error,
and its result cannot be mended through the API. Writing the file here also works for a remote server.
"""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from easy_fnc.errors import SetupError
from easy_fnc.files import read_text
from easy_fnc.provision.setup import Advance

_Q8 = gguf.GGMLQuantizationType.Q8_0


def read_family(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The model's configuration and tokenizer, if they are those of the verified family."""
    try:
        config, tokenizer = (json.loads(read_text(folder / f, SetupError)) for f in ("config.json", "tokenizer.json"))
    except ValueError as cause:
        raise SetupError(f"A JSON file in {folder} is damaged ({cause}). Download the model again.") from cause
    splitters = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    if config.get("model_type") != "llama" or splitters != ["Digits", "ByteLevel"] or config.get("rope_scaling"):
        raise SetupError(
            "hf: imports only the SmolLM2 family, because a wrong import garbles replies without any error. "
            "Use the model's Ollama name, or run it in process with transformers:NAME."
        )
    return config, tokenizer


def write_gguf(folder: Path, target: Path, advance: Advance) -> None:
    config, tokenizer = read_family(folder)
    tensors = {name: t for file in folder.glob("*.safetensors") for name, t in SafetensorsLocal(file).tensors.items()}
    if not tensors:
        raise SetupError(f"{folder} holds no .safetensors file. Download the model's weights into it.")
    writer = gguf.GGUFWriter(target, "llama")
    _describe_model(writer, config)
    _describe_tokenizer(writer, config, tokenizer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    done, total = 0, sum(tensor.data_range.size for tensor in tensors.values())
    for name, tensor in tensors.items():
        weights, stored_name = _floats(tensor), names.get_name(name, try_suffixes=(".weight",)) or name
        if count := heads.get(name.split(".")[-2]):
            # transformers keeps the two halves of each rotary pair apart; GGUF interleaves them.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 2:
            writer.add_tensor(stored_name, gguf.quants.quantize(weights, _Q8), raw_dtype=_Q8)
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


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_basename("smollm2")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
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


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in added else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
