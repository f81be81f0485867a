"""The bill of materials of an SDK or a bundle, in CycloneDX 1.6. It has no time stamp, so that it is reproducible."""

import json
import uuid
from pathlib import Path
from typing import Any

from torchpkg.sdk.identity import identity_of
from torchpkg.sdk.manifest import Input, Manifest

_FINGERPRINT = "torchpkg:fingerprint"


def _hashes(sha256: str) -> list[dict[str, str]]:
    return [{"alg": "SHA-256", "content": sha256}]


def _component(each: Input, reference: str, manifest: Manifest) -> dict[str, Any]:
    is_expression = not each.license.startswith(("LicenseRef", "NOASSERTION"))
    component = {
        "type": "library",
        "bom-ref": reference,
        "name": each.name,
        "version": each.version,
        "purl": f"pkg:pypi/torch@{each.version}" if each.name == "pytorch" else None,
        "hashes": _hashes(each.sha256) if each.sha256 else None,
        "licenses": [{"expression": each.license} if is_expression else {"license": {"name": each.license}}],
        "properties": [
            {"name": "torchpkg:source", "value": each.source},
            {"name": "torchpkg:redistributable", "value": str(each.redistributable).lower()},
        ],
        "components": [{"type": "file", "name": name, "hashes": _hashes(manifest.files[name])} for name in each.files],
    }
    return {key: value for key, value in component.items() if value is not None}


def bill_of_materials(
    manifest: Manifest, name: str, archive_sha256: str = "", contents_digest: str = ""
) -> dict[str, Any]:
    """Of an archive, or else of a folder, which has no hash of its own."""
    components = [_component(each, f"{each.name}-{n}", manifest) for n, each in enumerate(manifest.inputs)]
    subject: dict[str, Any] = {
        "type": "application" if manifest.bundle else "framework",
        "bom-ref": "sdk",
        "name": name,
    }
    subject |= {} if manifest.bundle else {"version": manifest.torch_version}
    subject |= {"hashes": _hashes(archive_sha256)} if archive_sha256 else {}
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "serialNumber": uuid.uuid5(uuid.NAMESPACE_OID, archive_sha256 or contents_digest).urn,
        "version": 1,
        "metadata": {
            "tools": {
                "components": [{"type": "application", "name": "torchpkg", "version": manifest.torchpkg_version}]
            },
            "component": subject,
            "properties": [{"name": _FINGERPRINT, "value": identity_of(manifest).fingerprint}],
        },
        "components": components,
        "dependencies": [{"ref": "sdk", "dependsOn": [component["bom-ref"] for component in components]}],
    }


def fingerprint_in(bill: Path) -> str | None:
    try:
        properties = json.loads(bill.read_bytes())["metadata"]["properties"]
        return str({each["name"]: each["value"] for each in properties}[_FINGERPRINT])
    except (OSError, ValueError, LookupError, TypeError):
        return None  # it is damaged, or is not torchpkg's
