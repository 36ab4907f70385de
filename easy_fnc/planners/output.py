"""An answer of a type that the caller chose."""

import re
from typing import Any

from pydantic import ValidationError

from easy_fnc.errors import EasyFncError
from easy_fnc.json_data.schemas import Schema
from easy_fnc.toolbox.annotations import adapter_for, schema_of


class Output:
    def __init__(self, wanted: Any) -> None:
        try:
            self._adapter = adapter_for(wanted)
            self.schema: Schema = schema_of(self._adapter)
        except Exception as cause:  # an annotation can fail in any way
            raise EasyFncError(f"output={wanted!r} is no usable type. Pass a pydantic model or a dataclass.") from cause

    def read(self, text: str) -> Any:
        """Raises a ValueError that tells the model what to mend."""
        fenced = (
            re.search(r"(?s)```(?:json)?\s*(.*)```", text) if not text.lstrip().startswith(("{", "[", '"')) else None
        )
        try:
            return self._adapter.validate_json(f"[{fenced[1] if fenced else text}]")[0]
        except ValidationError as error:
            problems = (": ".join([*map(str, problem["loc"][1:]), problem["msg"]]) for problem in error.errors()[:5])
            raise ValueError("; ".join(problems)) from None


class SchemaOutput(Output):
    """For a caller that has a JSON schema, and checks the answer against it itself."""

    def __init__(self, schema: Schema) -> None:
        super().__init__(Any)
        self.schema = schema
