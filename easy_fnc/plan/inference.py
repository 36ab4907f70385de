"""The types of references and expressions, as far as the functions declare them. An empty schema is unknown."""

import ast
from collections.abc import Mapping

from easy_fnc.errors import suggest
from easy_fnc.json_data.schemas import Schema, fields, item_schema, kinds, type_name, without_null
from easy_fnc.plan.expressions.operations import DATE_PARTS


def part_of(label: str, schema: Schema, part: str | int | None) -> Schema:
    """The type of a field or an item; None stands for each item. Raises ValueError if there can be no such part."""
    schema = without_null(schema)
    have, members = kinds(schema), fields(schema)
    if not have or len(have) > 1 or "prefixItems" in schema:
        return {}
    if have == {"array"} and (not isinstance(part, str) or part.isdigit()):
        return item_schema(schema)
    if have != {"object"} or part is None:
        raise ValueError(f"{label} cannot take {'[*]' if part is None else repr(part)} from {type_name(schema)}")
    if members and str(part) not in members and not schema.get("additionalProperties"):
        raise ValueError(f"{label} has no field {part!r}. {suggest(str(part), members)}")
    values = schema.get("additionalProperties")
    return members.get(str(part), values if isinstance(values, dict) else {})


def infer(node: ast.AST, types: Mapping[str, Schema]) -> Schema:
    """Raises ValueError for a field that a declared record does not have."""
    if isinstance(node, ast.Name):
        return types.get(node.id, {})
    if isinstance(node, ast.Attribute):
        return _field(node.value, node.attr, types)
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        if isinstance(key := node.slice.value, str):
            return _field(node.value, key, types)
        return item_schema(infer(node.value, types))
    if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp):
        return _comprehension(node, dict(types))
    if isinstance(node, ast.Call):
        return _call(node, types)
    for child in ast.iter_child_nodes(node):
        infer(child, types)
    return {}


def _field(owner: ast.expr, name: str, types: Mapping[str, Schema]) -> Schema:
    schema = infer(owner, types)
    # JSON has no type of its own for a date or a named tuple.
    is_record = fields(schema) or (item_schema(schema) and name not in DATE_PARTS)
    return part_of(ast.unparse(owner), schema, name) if is_record else {}


def _comprehension(
    node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp, types: dict[str, Schema]
) -> Schema:
    for clause in node.generators:
        item = item_schema(infer(clause.iter, types))
        types |= {name.id: {} for name in ast.walk(clause.target) if isinstance(name, ast.Name)}
        if isinstance(clause.target, ast.Name):
            types[clause.target.id] = item
        for test in clause.ifs:
            infer(test, types)
    if isinstance(node, ast.DictComp):
        return infer(ast.Tuple([node.key, node.value]), types)
    return {"type": "array", "items": infer(node.elt, types)}


def _call(node: ast.Call, types: Mapping[str, Schema]) -> Schema:
    if isinstance(node.func, ast.Attribute):
        infer(node.func.value, types)
    arguments = [infer(argument, types) for argument in node.args]
    item = item_schema(arguments[0]) if len(arguments) == 1 else {}
    for keyword in node.keywords:
        if isinstance(key := keyword.value, ast.Lambda):
            infer(key.body, {**types, key.args.args[0].arg: item})
        else:
            infer(key, types)
    name = node.func.id if isinstance(node.func, ast.Name) else ""
    if name in ("sorted", "list", "reversed"):
        return {"type": "array", "items": item}
    return item if name in ("max", "min", "next") and all(k.arg != "default" for k in node.keywords) else {}
