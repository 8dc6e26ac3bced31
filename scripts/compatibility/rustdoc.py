"""Links the rustdoc JSON of a crate with that of its inner crates, as a linker joins object files.

cargo-semver-checks reads one crate at a time, and takes an item that is re-exported from another crate
for a missing one. So each inner crate's items are copied in under fresh ids, and each reference to one
is pointed at the copy. Only what the outer crate re-exports can then be reached from its root.
The format is that of the crate `rustdoc-types`.
"""

from collections.abc import Callable

# The keys under which a number is the id of an item, alone or in a list.
ID_KEYS = {"id", "root", "parent", "items", "fields", "impls", "variants", "implementations", "tuple"}
# The keys of the tables whose own keys are ids.
TABLES = ("index", "paths")
OWN_CRATE = 0


def renumber(value, new_id: Callable[[int], int], key: str = ""):
    """A copy of a part of a document, with every id replaced."""
    if isinstance(value, list):
        return [renumber(element, new_id, key) for element in value]
    if isinstance(value, dict) and key == "links":
        return {text: new_id(target) for text, target in value.items()}
    if isinstance(value, dict):
        return {name: renumber(element, new_id, name) for name, element in value.items()}
    if type(value) is int and key in ID_KEYS:
        return new_id(value)
    return value


def symbol(summary: dict) -> tuple[str, ...]:
    """What an item is called in every document: its kind, and the path where it is defined."""
    return (summary["kind"], *summary["path"])


def link(outer: dict, inner: list[dict]) -> dict:
    documents = [outer, *inner]

    # Interleaving the documents' ids keeps them apart.
    def own_id(position: int, old: int | str) -> int:
        return int(old) * len(documents) + position

    definitions = {}
    for position, document in enumerate(documents):
        for old, summary in document["paths"].items():
            if summary["crate_id"] == OWN_CRATE:
                definitions[symbol(summary)] = own_id(position, old)

    linked = outer | {"root": own_id(0, outer["root"]), "index": {}, "paths": {}}
    for position, document in enumerate(documents):
        imports = {}
        for old, summary in document["paths"].items():
            if summary["crate_id"] != OWN_CRATE and symbol(summary) in definitions:
                imports[int(old)] = definitions[symbol(summary)]

        def new_id(old: int, position: int = position, imports: dict = imports) -> int:
            return imports.get(old, own_id(position, old))

        for table in TABLES:
            for old, entry in document[table].items():
                if int(old) not in imports:
                    linked[table][str(new_id(int(old)))] = renumber(entry, new_id)
    attach_impls(linked["index"])
    return linked


def attach_impls(index: dict) -> None:
    """Lists each impl under its type, which does not know of those in the crates above its own."""
    for item in index.values():
        target = item["inner"].get("impl", {}).get("for", {}).get("resolved_path")
        if target is None or str(target["id"]) not in index:
            continue
        [definition] = index[str(target["id"])]["inner"].values()
        if "impls" in definition and item["id"] not in definition["impls"]:
            definition["impls"].append(item["id"])
