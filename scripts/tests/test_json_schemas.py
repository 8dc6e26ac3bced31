import json
import shutil
from pathlib import Path

import pytest

import json_schemas

PROJECT = Path(__file__).parents[2]
GONE = object()


def breaks_after(scratch: Path, name: str, pointer: str, value: object) -> list[str]:
    """Sets or deletes one place in a copy of the project's own schemas."""
    schemas = shutil.copytree(PROJECT / "docs/schemas", scratch / "docs/schemas")
    file = schemas / f"{name}.schema.json"
    document = json.loads(file.read_text())
    *parents, last = (int(key) if key.isdigit() else key for key in pointer.split("/"))
    node = document
    for key in parents:
        node = node[key]
    if value is GONE:
        del node[last]
    else:
        node[last] = value
    file.write_text(json.dumps(document))
    return json_schemas.breaks(PROJECT, scratch)


@pytest.mark.parametrize(
    ("name", "pointer", "value", "expected"),
    [
        ("check", "$defs/BlindSpot/properties/reason", GONE, "$.blind_spots[].reason is gone"),
        ("check", "$defs/BlindSpot/properties/reason/type", "integer", "reason can no longer be string"),
        ("check", "$defs/BlindSpot/properties/reason/type", ["string", "null"], "reason may now be null"),
        ("check", "$defs/BlindSpot/required", ["phase", "location"], "reason is no longer required"),
        ("check", "$defs/Outcome/oneOf/0", GONE, "outcome can no longer be blocked"),
        ("config", "properties/present", GONE, "$.present is gone"),
        ("config", "required", ["version", "roots"], "$.roots is now required"),
        ("config", "properties/version/minimum", 2, "$.version has another minimum"),
        ("config", "properties/present/items/pattern", "^A", "$.present[] has another pattern"),
        ("config", "properties/pin/additionalProperties", False, "$.pin.* can no longer be integer"),
    ],
)
def test_a_break_is_named(tmp_path, name, pointer, value, expected):
    assert expected in "\n".join(breaks_after(tmp_path, name, pointer, value))


@pytest.mark.parametrize(
    ("name", "pointer", "value"),
    [
        ("check", "$defs/BlindSpot/properties/hint", {"type": "string"}),
        ("check", "$defs/BlindSpot/description", "In other words."),
        ("config", "properties/extra", {"type": "string"}),
        ("config", "properties/present/type", ["array", "string"]),
        ("config", "properties/version/minimum", GONE),
        ("config", "required", []),
    ],
)
def test_an_addition_is_no_break(tmp_path, name, pointer, value):
    assert breaks_after(tmp_path, name, pointer, value) == []


def test_a_lost_schema_is_a_break(tmp_path):
    assert "plan.schema.json is gone" in json_schemas.breaks(PROJECT, tmp_path)
