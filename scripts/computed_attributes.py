#!/usr/bin/env python3
"""Write the catalog's table of the attributes that providers compute when they create a resource.

Run it in an initialised directory that requires the providers:

    tofu providers schema -json > schema.json
    computed_attributes.py schema.json .terraform.lock.hcl > catalog/terraform/computed.txt
"""

import argparse
import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HEADER = """\
# Resource types, each with the attributes that its first plan leaves unknown unless they are set.
# Sorted, and written by scripts/computed_attributes.py from the schemas of these providers:"""

# Deeper blocks are seldom read, and some types have thousands.
DEEPEST = 2

# What a schema calls computed, but the provider fills in while planning. Those of google and azurerm
# are the calls of `SetNew` in hashicorp/terraform-provider-google (e03b7622a2) and
# hashicorp/terraform-provider-azurerm (69697b7fe6). The others show in real plans.
KNOWN_WHILE_PLANNING = {
    "aws_*": "region tags_all",
    "aws_acm_certificate": "domain_validation_options subject_alternative_names",
    "aws_chime_voice_connector": "aws_region",
    "azurerm_cdn_frontdoor_firewall_policy": "*_cookie_expiration_in_minutes",
    "azurerm_postgresql_flexible_server": "storage_tier",
    "google_*": "deletion_policy effective_annotations effective_labels project region terraform_labels zone",
    "google_bigquery_table": "schema",
    "google_compute_subnetwork": "secondary_ip_range",
    "google_container_cluster": "autopilot_privileged_admission enable_intranode_visibility networking_mode",
    "google_endpoints_service": "config_id",
    "google_service_account": "email member",
    "google_sql_database_instance": "auto_upgrade_enabled master_instance_name node_count",
    "google_storage_*_acl": "role_entity",
    "helm_release": "*",
    "kubernetes_manifest": "*",
}

# wavegraph takes these to be computed in every type.
EVERYWHERE = {"arn", "id", "self_link"}


def attributes(block: Json, depth: int = 0) -> Iterator[tuple[str, Json]]:
    yield from block.get("attributes", {}).items()
    for name, nested in block.get("block_types", {}).items():
        yield name, {}
        if depth < DEEPEST:
            yield from attributes(nested["block"], depth + 1)


def computed(type_name: str, block: Json) -> list[str]:
    """The names that are computed in every block of the type that has them."""
    # The older plugin SDK adds an optional `id`. Only the newer one gives defaults to computed
    # arguments, and a schema does not show those.
    has_hidden_defaults = not block.get("attributes", {}).get("id", {}).get("optional")
    verdicts: dict[str, bool] = {}
    for name, attribute in attributes(block):
        may_default = has_hidden_defaults and attribute.get("optional", False)
        is_computed = attribute.get("computed", False) and not may_default
        verdicts[name] = verdicts.get(name, True) and is_computed
    early = [
        pattern
        for types, patterns in KNOWN_WHILE_PLANNING.items()
        if fnmatchcase(type_name, types)
        for pattern in patterns.split()
    ]
    return sorted(
        name
        for name, is_computed in verdicts.items()
        if is_computed and name not in EVERYWHERE and not any(fnmatchcase(name, pattern) for pattern in early)
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("schema", type=Path)
    parser.add_argument("lock_file", type=Path)
    options = parser.parse_args()
    lock = options.lock_file.read_text()
    versions = re.findall(r'provider "[^/]+/([^"]+)" \{\s*version\s*= "([^"]+)"', lock)
    print(HEADER)
    for source, version in sorted(versions):
        print(f"#   {source} {version}")
    types: Json = {}
    for provider in json.loads(options.schema.read_text())["provider_schemas"].values():
        types.update(provider.get("resource_schemas", {}))
    for type_name in sorted(types):
        if names := computed(type_name, types[type_name]["block"]):
            print(type_name, *names)


if __name__ == "__main__":
    main()
