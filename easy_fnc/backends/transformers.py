"""A model in this process, with its own chat template."""

import io
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from easy_fnc.backends.base import Completion, Message, ModelInfo, OnText, Prompt
from easy_fnc.errors import BackendError, ContextError, SetupError
from easy_fnc.limits import Limits, variable


class TransformersBackend:
    def __init__(self, name: str, folder: Path, *, limits: Limits | None = None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        has_gpu = torch.accelerator.is_available()
        try:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            vision = hasattr(config, "vision_config")
            kind = transformers.AutoModelForImageTextToText if vision else transformers.AutoModelForCausalLM
            # Most CPUs are far slower in half precision.
            placement = {"device_map": "auto", "dtype": "auto"} if has_gpu else {"dtype": torch.float32}
            self._model = kind.from_pretrained(folder, trust_remote_code=False, **placement)
            reader = transformers.AutoProcessor if vision else transformers.AutoTokenizer
            self._processor = reader.from_pretrained(folder, trust_remote_code=False)
        except (OSError, ValueError, ImportError) as cause:
            reason = " ".join(str(cause).split())[:300]
            raise SetupError(f"transformers cannot load {name}: {reason} Check the name, or upgrade it.") from cause
        if not self._processor.chat_template:
            raise SetupError(f"{name} has no chat template. Use the model's instruct version.")
        self._tokenizer = getattr(self._processor, "tokenizer", self._processor)
        self._lock = threading.Lock()
        self._read: tuple[list[int], list[bytes], Any] = ([], [], None)  # the last tokens and images, and their cache
        longest = (limits or Limits.from_env()).context_tokens
        self.info = ModelInfo(
            name=f"transformers:{name}",
            family=config.model_type,
            billions=self._model.num_parameters() / 1e9,
            context=min(getattr(config.get_text_config(), "max_position_embeddings", longest), longest),
            logprobs=True,
            tools="tools" in str(self._processor.chat_template),
            vision=vision,
        )

    def generate(self, prompt: Prompt, on_text: OnText | None = None) -> Completion:
        with self._lock, torch.inference_mode():
            try:
                return self._generate(prompt, on_text)
            except RuntimeError as cause:
                raise BackendError(
                    f"{self.info.name} failed: {cause} Free some memory, or use a smaller one."
                ) from cause

    def _generate(self, prompt: Prompt, on_text: OnText | None) -> Completion:
        images = [image for message in prompt.messages for image in message.get("images", [])]
        inputs = self._encode(prompt, images)
        length = inputs["input_ids"].shape[1]
        if length >= self.info.context:
            raise ContextError(
                f"The prompt has {length:,} tokens, and the model's context holds {self.info.context:,}. "
                f"Shorten the request, offer fewer functions, or raise {variable('context_tokens')}."
            )
        temperature, most = prompt.options.get("temperature", 0), min(prompt.max_tokens, self.info.context - length)
        reply = _Reply(
            lambda tokens: self._tokenizer.decode(tokens[0, length:], skip_special_tokens=True), prompt, on_text
        )
        output = self._model.generate(
            **self._with_cache(inputs, images),
            **({"do_sample": True, "temperature": temperature} if temperature else {"do_sample": False}),
            max_new_tokens=most,
            stopping_criteria=[reply],
            output_logits=prompt.logprobs,
            return_dict_in_generate=True,
        )
        tokens = output.sequences[0].tolist()
        self._read = (tokens[:-1], images, output.past_key_values)
        ends = torch.tensor(self._model.generation_config.eos_token_id or self._tokenizer.eos_token_id)
        completion = Completion(reply.finish(), prompt_tokens=length, generated_tokens=len(tokens) - length)
        completion.cut = not reply.stopped and tokens[-1] not in ends.flatten().tolist()
        if prompt.logprobs:
            best = output.logits[0][0].log_softmax(-1).topk(20)
            words = [self._tokenizer.decode([token]) for token in best.indices.tolist()]
            completion.first_tokens = dict(zip(words[::-1], best.values.tolist()[::-1], strict=True))
        return completion

    def _encode(self, prompt: Prompt, images: list[bytes]) -> Any:
        text = self._processor.apply_chat_template(
            [self._message(message) for message in prompt.messages],
            tools=list(prompt.tools) or None,
            add_generation_prompt=True,
            tokenize=False,
        )
        pictures = {"images": [Image.open(io.BytesIO(image)).convert("RGB") for image in images]} if images else {}
        inputs = self._processor(text=text + prompt.prefill, add_special_tokens=False, return_tensors="pt", **pictures)
        return inputs.to(self._model.device)

    def _message(self, message: Message) -> dict[str, Any]:
        shaped: dict[str, Any] = dict(message)
        if self.info.vision:
            pictures = [{"type": "image"} for _ in shaped.pop("images", [])]
            shaped["content"] = [*pictures, {"type": "text", "text": message["content"]}]
        if calls := message.get("tool_calls"):
            shaped["tool_calls"] = [{"id": call["id"], "type": "function", "function": call} for call in calls]
        return shaped

    def _with_cache(self, inputs: Any, images: list[bytes]) -> dict[str, Any]:
        """Reuse what this prompt shares with the last one: guided planning asks many times about the same text."""
        (before, seen, cache), self._read = self._read, ([], [], None)
        tokens = inputs["input_ids"][0].tolist()
        pairs = enumerate(zip(before, tokens[:-1], strict=False))
        shared = next((at for at, (old, new) in pairs if old != new), min(len(before), len(tokens) - 1))
        image_token = getattr(self._model.config, "image_token_id", None)
        if not shared or images != seen or image_token in tokens[shared:] or any(getattr(cache, "is_sliding", [True])):
            return dict(inputs)
        if surplus := cache.get_seq_length() - shared:
            cache.crop(-surplus)
        return {"input_ids": inputs["input_ids"], "attention_mask": inputs["attention_mask"], "past_key_values": cache}


class _Reply:
    """Called after each token: it passes new text on, and ends the reply at a stop."""

    def __init__(self, decode: Callable[[Any], str], prompt: Prompt, on_text: OnText | None) -> None:
        self._decode, self._stops, self._on_text = decode, prompt.stop, on_text
        self._text, self._sent, self.stopped = "", 0, False

    def __call__(self, tokens: Any, *_: Any, **__: Any) -> Any:
        text = self._decode(tokens)
        end = min((text.index(stop) for stop in self._stops if stop in text), default=None)
        self._text, self.stopped = text[:end], end is not None
        # Half a character, or the start of a stop, is held back.
        self._send(len(self._text.rstrip("\ufffd")) - max(map(len, self._stops), default=0))
        return torch.tensor([self.stopped], device=tokens.device)

    def finish(self) -> str:
        self._send(len(self._text))
        return self._text

    def _send(self, end: int) -> None:
        if self._on_text and end > self._sent:
            piece, self._sent = self._text[self._sent : end], end
            self._on_text(piece)
