"""Compares each schema in docs/schemas with its released form.

The two are walked side by side. At each place a schema is flattened into its alternatives, each of one
type or one constant, and each released alternative must have a current one that keeps its promise.
A report promises its readers that fields keep their names and types and stay required. It may gain
fields and enum values. The config promises its writers that what was valid stays valid.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

INPUTS = {"config.schema.json"}
ANNOTATIONS = {"$schema", "$defs", "title", "description", "default", "examples", "deprecated"}
STRUCTURE = {"type", "const", "properties", "required", "additionalProperties", "items"}
ANY_TYPE = ["null", "boolean", "number", "string", "array", "object"]

Schema = dict | bool


def alternatives(schema: Schema, document: dict) -> list[dict]:
    """Resolves references and unions, and spells out lists of types and of values."""
    if isinstance(schema, bool):
        return [{"type": name} for name in ANY_TYPE] if schema else []
    rest = {key: value for key, value in schema.items() if key not in ANNOTATIONS}
    if "$ref" in rest:
        options = [document["$defs"][rest.pop("$ref").removeprefix("#/$defs/")]]
    elif "anyOf" in rest:
        options = rest.pop("anyOf")
    elif "oneOf" in rest:
        options = rest.pop("oneOf")
    elif "enum" in rest:
        options = [{"const": value} for value in rest.pop("enum")]
    elif not isinstance(rest.get("type"), str):
        options = [{"type": name} for name in rest.pop("type", ANY_TYPE)]
    else:
        return [rest]
    found = []
    for option in options:
        found += alternatives(rest | option if isinstance(option, dict) else option, document)
    return found


def covers(wide: dict, narrow: dict) -> bool:
    """Whether the first alternative has room for the second's type, or for its constant."""
    if "const" in wide:
        return "const" in narrow and wide["const"] == narrow["const"]
    return wide["type"] == narrow["type"]


@dataclass
class Comparison:
    released: dict
    current: dict
    is_input: bool
    # The pairs that are being compared, so that a schema which refers to itself ends.
    entered: list[tuple[Schema, Schema]] = field(default_factory=list)

    def compare(self, old: Schema, new: Schema, place: str) -> list[str]:
        if (old, new) in self.entered:
            return []
        self.entered.append((old, new))
        old_options = alternatives(old, self.released)
        new_options = alternatives(new, self.current)
        found = []
        for option in old_options:
            found += self.find_successor(option, new_options, place)
        if not self.is_input:
            added = {option["type"] for option in new_options} - {option["type"] for option in old_options}
            found += [f"{place} may now be {name}" for name in sorted(added)]
        self.entered.pop()
        return found

    def find_successor(self, old: dict, candidates: list[dict], place: str) -> list[str]:
        """The breaks of the candidate that comes closest."""
        attempts = [self.compare_alternative(old, new, place) for new in candidates if covers(new, old)]
        return min(attempts, key=len, default=[f"{place} can no longer be {old.get('const', old['type'])}"])

    def compare_alternative(self, old: dict, new: dict, place: str) -> list[str]:
        # Other keywords, such as `minimum`, are limits: an input may lose one, and a report may gain one.
        stricter = new if self.is_input else old
        found = []
        for keyword in sorted(stricter.keys() - STRUCTURE):
            if old.get(keyword) != new.get(keyword):
                found.append(f"{place} has another {keyword}")
        if old["type"] == "array":
            found += self.compare(old.get("items", True), new.get("items", True), f"{place}[]")
        if old["type"] == "object":
            found += self.compare_fields(old, new, place)
        return found

    def compare_fields(self, old: dict, new: dict, place: str) -> list[str]:
        found = []
        for name, schema in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                found += self.compare(schema, new["properties"][name], f"{place}.{name}")
            else:
                found.append(f"{place}.{name} is gone")

        was_required = set(old.get("required", []))
        is_required = set(new.get("required", []))
        if self.is_input:
            found += [f"{place}.{name} is now required" for name in sorted(is_required - was_required)]
        else:
            found += [f"{place}.{name} is no longer required" for name in sorted(was_required - is_required)]

        old_others = old.get("additionalProperties", True)
        if old_others is not False and (self.is_input or old_others is not True):
            found += self.compare(old_others, new.get("additionalProperties", True), f"{place}.*")
        return found


def breaks(released: Path, current: Path) -> list[str]:
    found = []
    for file in sorted((released / "docs/schemas").iterdir()):
        successor = current / "docs/schemas" / file.name
        if not successor.exists():
            found.append(f"{file.name} is gone")
            continue
        old = json.loads(file.read_text())
        new = json.loads(successor.read_text())
        found += Comparison(old, new, file.name in INPUTS).compare(old, new, f"{file.name}: $")
    return found
