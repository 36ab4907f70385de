"""The model families that `hf:` can import, and all that differs between them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from easy_fnc.errors import SetupError


@dataclass(frozen=True)
class Family:
    name: str  # also that of its chat template
    model_type: str  # in config.json, and the architecture in GGUF
    splitters: tuple[str, ...]  # the steps of the pre-tokenizer in tokenizer.json
    pre_tokenizer: str  # llama.cpp's name for those steps
    quantization: str
    scales: dict[str, str] = field(default_factory=dict)  # GGUF keys, and where config.json holds their values

    @property
    def chat_template(self) -> str:
        return (Path(__file__).with_name("chat_templates") / f"{self.name}.gotmpl").read_text(encoding="utf-8")


FAMILIES = (
    Family("smollm2", "llama", ("Digits", "ByteLevel"), "smollm", "q8_0"),
    Family("smollm3", "smollm3", ("Split", "ByteLevel"), "smaug-bpe", "q4_0"),
    Family(
        "granite",
        "granite",
        ("ByteLevel",),
        "refact",
        "q4_0",
        scales={
            "attention.scale": "attention_multiplier",
            "embedding_scale": "embedding_multiplier",
            "residual_scale": "residual_multiplier",
            "logit_scale": "logits_scaling",
        },
    ),
)


def family_of(config: dict[str, Any], tokenizer: dict[str, Any]) -> Family:
    splitting = tokenizer.get("pre_tokenizer") or {}
    splitters = tuple(step.get("type") for step in splitting.get("pretokenizers", [splitting]))
    for family in FAMILIES:
        if (family.model_type, family.splitters) == (config.get("model_type"), splitters) and not config.get(
            "rope_scaling"
        ):
            return family
    raise SetupError(
        "hf: imports only the SmolLM2, SmolLM3 and Granite 3 families, because a wrong import garbles replies without "
        "any error. Use the model's Ollama name, or run it in process with transformers:NAME."
    )
