"""Argo CD's rules for pruning under label tracking, as its manual states them."""


def exposed_to_pruning(objects, application):
    """Those that an Application of this name would prune or be out of sync for, if not in Git."""
    exposed = []
    for obj in objects:
        metadata = obj["metadata"]
        tracked = metadata.get("labels", {}).get("app.kubernetes.io/instance") == application
        notes = metadata.get("annotations", {})
        options = {
            option
            for key in ("sync-options", "compare-options")
            for option in notes.get(f"argocd.argoproj.io/{key}", "").split(",")
        }
        spared = {"Prune=false", "Delete=false", "IgnoreExtraneous"} <= options
        if tracked and not spared and not metadata.get("ownerReferences"):
            exposed.append(f"{obj['kind']} {metadata['name']}")
    return exposed
