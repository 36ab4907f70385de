"""The markup that model families put around calls, thoughts and answers. To add a syntax, add a row."""

from collections.abc import Callable

from easy_fnc.parsing.readers import NAME, Readers

# A marker and its reader, most specific first. A marker's one group, if it has one, is the function's name.
CALLS: list[tuple[str, Callable[[Readers, str], None]]] = [
    (rf"<function=({NAME})>", Readers.arguments),  # Llama 3.1, Qwen3-Coder
    (rf'<invoke name="({NAME})">', Readers.arguments),  # MiniMax
    (rf"\[TOOL_CALLS\]\s*({NAME})(?:\[CALL_ID\]\w*)?(?:\[ARGS\]|(?=\{{))", Readers.arguments),  # Mistral
    (rf"(?:<start_function_call>|<\|tool_call>)\s*call:({NAME})", Readers.arguments),  # Gemma
    (
        rf"<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>(?=\w))?({NAME})(?:<｜tool▁sep｜>)?",
        Readers.arguments,
    ),  # DeepSeek
    (rf"<\|tool_call_begin\|>\s*({NAME})(?::\d+)?\s*<\|tool_call_argument_begin\|>", Readers.arguments),  # Kimi
    (rf"<tool_call>\s*({NAME})(?=\s*(?:<arg_key>|</tool_call>|\{{))", Readers.arguments),  # GLM
    (
        rf"\bto=(functions\.{NAME})(?:\s|<\|(?:channel|constrain)\|>|\w){{0,80}}<\|message\|>",
        Readers.arguments,
    ),  # Harmony
    (r"<\|function_calls\|>", Readers.any_calls),  # EasyFNC
    (r"<<function(?:call)?>>|<functioncall>", Readers.any_calls),  # Zefiro, Gorilla, Glaive
    (r"<(?:tool|function)_calls?>(?!\s*<(?:function=|invoke |tool_call>))", Readers.any_calls),  # Hermes, OLMo, Granite
    (r"<\|(?:python_tag|python_start|tool_calls?|tool_call_start)\|>", Readers.any_calls),  # Llama, Granite, Phi, LFM
    (r"\[TOOL_CALLS\]|\bfunctools(?=\[)|<TOOLCALL>", Readers.any_calls),  # Mistral, Phi, Nemotron
    (r"```tool_(?:code|call)\b", Readers.any_calls),  # Gemma
    # What is left of the named markers above when the text is cut or broken.
    (r"<function=|<start_function_call>|<\|tool_call>|<｜tool▁call▁begin｜>|to=functions\.", Readers.any_calls),
]

# What opens a block of reasoning, and what closes it.
THINKING = [
    (r"<think(?:ing)?>", r"</think(?:ing)?>"),
    (r"<\|thoughts\|>", r"<\|end_thoughts\|>"),
    (r"\[THINK\]", r"\[/THINK\]"),
    (r"<scratch_?pad>", r"</scratch_?pad>"),
    (r"<reasoning>", r"</reasoning>"),
    (r"<seed:think>", r"</seed:think>"),
    (r"<\|channel>thought", r"<channel\|>"),
    (r"<\|channel\|>analysis<\|message\|>", r"<\|end\|>"),
]
# Some templates put the opening tag in the prompt, so only the closing one is in the reply.
THINKING_END = r"</think>|\[/THINK\]|<\|end_thoughts\|>"

ANSWERS = [(r"<\|answer\|>", r"<\|end_answer\|>|\Z"), (r"<\|channel\|>final<\|message\|>", r"<\|(?:return|end)\|>|\Z")]

# After its calls a model may make up their results. Nothing from there on is real.
INVENTED_RESULT = (
    r"<tool_response>|<\|tool_response\|?>|\[TOOL_RESULTS\]|<start_function_response>|<function_results?>|"
    r"<\|function_results\|>|<｜tool▁outputs?▁begin｜>|```tool_outputs?"
)

END_TOKENS = r"<\|(?:eo[mt]_id|im_end|endoftext|end|return|call)\|>|<end_of_turn>|<｜end▁of▁sentence｜>"
WRAPPERS = (
    r"<\|start\|>assistant|<\|channel\|>(?:commentary|analysis)|<\|/?[\w]+\|>|<｜[^｜]{1,40}｜>|<tool_call\|>|"
    r"</?(?:tool_calls?|function|function_calls?|functioncall|TOOLCALL|s)>|<end_function_call>|```\w*"
)
