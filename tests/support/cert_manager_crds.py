"""Stand-ins for cert-manager's CRDs: closed schemas of the fields that the collection may set."""

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}


def _record(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


_SPECS = {
    "Issuer": _record(selfSigned=_record(), ca=_record("secretName", secretName=_TEXT)),
    "Certificate": _record(
        "secretName",
        "issuerRef",
        secretName=_TEXT,
        issuerRef=_record("name", name=_TEXT, kind=_TEXT, group=_TEXT),
        commonName=_TEXT,
        dnsNames=_TEXTS,
        duration=_TEXT,
        renewBefore=_TEXT,
        isCA={"type": "boolean"},
    ),
}


def cert_manager_crds(group="cert-manager.io"):
    status = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    return [
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{kind.lower()}s.{group}"},
            "spec": {
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                "versions": [
                    {
                        "name": "v1",
                        "served": True,
                        "storage": True,
                        "subresources": {"status": {}},
                        "schema": {"openAPIV3Schema": _record("spec", spec=spec, status=status)},
                    }
                ],
            },
        }
        for kind, spec in _SPECS.items()
    ]
