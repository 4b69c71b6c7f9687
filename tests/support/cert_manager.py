"""A stand-in for cert-manager in one namespace, which acts only when a test calls `sync`.

Like the real one it writes a certificate, its key and its one authority together, reissues when a
Secret is gone or the request has changed, and ignores a change of the authority alone.
"""

from contextlib import contextmanager

from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import annotations_of, name_of
from ansible_collections.pxc.k8s.plugins.module_utils._base.x509 import read_tls_files
from ansible_collections.pxc.k8s.plugins.module_utils._kube.batch import reconcile_objects
from ansible_collections.pxc.k8s.plugins.module_utils._kube.client import ApiError, Client

from lab.shell import wait_until
from tests.support.cert_manager_crds import cert_manager_crds
from tests.support.certificates import certify, secret_of

_ADMISSION = "admissionregistration.k8s.io/v1"


@contextmanager
def installed_crds():
    client, definitions = Client(), cert_manager_crds()
    reconcile_objects(client, definitions, dry=False)
    wait_until(lambda: Client().serves(kinds.CERTIFICATE), "cert-manager's kinds to be served")
    try:
        yield
    finally:
        for definition in definitions:
            client.delete(client.reread(definition))
        wait_until(lambda: not any(map(client.reread, definitions)), "the CRDs to go")


@contextmanager
def webhook(namespace, message="spec: Required value: at least one issuer must be configured"):
    """An admission policy that refuses an empty Issuer, by default in cert-manager's words."""
    client, metadata = Client(), {"name": f"{namespace}-cert-manager"}
    rule = {"apiGroups": ["cert-manager.io"], "apiVersions": ["v1"], "resources": ["issuers"]}
    specs = {
        "ValidatingAdmissionPolicy": {
            "matchConstraints": {
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
                "resourceRules": [rule | {"operations": ["CREATE"]}],
            },
            "validations": [{"expression": "size(object.spec) > 0", "message": message}],
        },
        "ValidatingAdmissionPolicyBinding": {
            "policyName": metadata["name"],
            "validationActions": ["Deny"],
        },
    }
    made = [
        client.create({"apiVersion": _ADMISSION, "kind": kind, "metadata": metadata, "spec": spec})
        for kind, spec in specs.items()
    ]
    try:
        wait_until(lambda: _refuses(client, namespace), "the admission policy to take effect")
        yield
    finally:
        for obj in made:
            client.delete(obj)


def _refuses(client, namespace):
    metadata = {"name": "empty", "namespace": namespace}
    issuer = {"apiVersion": "cert-manager.io/v1", "kind": "Issuer", "metadata": metadata}
    try:
        client.create(issuer | {"spec": {}}, dry=True)
    except ApiError as error:
        return "denied" in str(error)
    return False


class CertManager:
    def __init__(self, db):
        self.db, self.issued = db, {}

    def sync(self):
        certificates = self.db.client.list(kinds.CERTIFICATE, self.db.namespace)
        for certificate in sorted(certificates, key=lambda entry: not entry["spec"].get("isCA")):
            ready = self._is_current(certificate) or self.issue(name_of(certificate))
            self.report(name_of(certificate), type="Ready", status=str(ready))

    def issue(self, name, *, age=0):
        spec = self.db.get(kinds.CERTIFICATE, name)["spec"]
        issuer = self.db.get(kinds.ISSUER, spec["issuerRef"]["name"])
        if issuer is None:
            return False
        signer = issuer["spec"].get("ca") and self.db.credentials(
            issuer["spec"]["ca"]["secretName"]
        )
        credentials = certify(
            f"CN={spec['commonName']}",
            signer,
            names=spec.get("dnsNames", ()),
            age=age,
            days=1095 if spec.get("isCA") else 90,
        )
        self.db.put(secret_of(spec["secretName"], credentials, annotations=_notes(name, spec)))
        self.issued[name] = credentials.key
        return True

    def report(self, name, **condition):
        certificate = self.db.get(kinds.CERTIFICATE, name)
        condition["observedGeneration"] = certificate["metadata"]["generation"]
        self.db.client.patch(
            certificate, {"status": {"conditions": [condition]}}, subresource="status"
        )

    def _is_current(self, certificate):
        name, spec = name_of(certificate), certificate["spec"]
        secret = self.db.get(kinds.SECRET, spec["secretName"])
        if secret is None or not _notes(name, spec).items() <= annotations_of(secret).items():
            return False
        held = read_tls_files(secret)
        return held.key == self.issued.get(name) and held.names == set(spec.get("dnsNames", ()))


def _notes(name, spec):
    issuer = {f"cert-manager.io/issuer-{key}": value for key, value in spec["issuerRef"].items()}
    return {"cert-manager.io/certificate-name": name} | issuer
