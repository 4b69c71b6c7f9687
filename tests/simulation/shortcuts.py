"""What makes a pass several times quicker here, without changing what it decides.

Pure work is remembered by its inputs, and what touches no data is left out. A test checks that
sequences take the same course without any of this.
"""

import copy
import marshal
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from types import SimpleNamespace
from unittest.mock import patch

from ansible_collections.pxc.k8s.plugins.module_utils._base import kinds, objects
from ansible_collections.pxc.k8s.plugins.module_utils._core import stateful_sets
from ansible_collections.pxc.k8s.plugins.module_utils._core.decisions import effective_spec
from ansible_collections.pxc.k8s.plugins.module_utils._engine import order, runner
from ansible_collections.pxc.k8s.plugins.module_utils._features.backups.manifests import templates
from ansible_collections.pxc.k8s.plugins.module_utils._features.binlogs.manifests import collector
from ansible_collections.pxc.k8s.plugins.module_utils._features.lineage.decisions import (
    record_format,
)
from ansible_collections.pxc.k8s.plugins.module_utils._features.members.manifests import (
    stateful_set,
)
from ansible_collections.pxc.k8s.plugins.module_utils._kube import desired, diff, reconciler, update
from ansible_collections.pxc.k8s.plugins.module_utils._spec import cluster

from tests.simulation.edges import replace_everywhere

_DATA_ROLES = ("restore", "config_maps", "pxc", "backups")
# Of status.extensions: these change often, and no spec is built from them.
_OBSERVATIONS = ("workloads", "freshStarts")
_REMEMBERED = 5000


def every_role():
    return patch.object(runner, "ROLES", order.ROLES)


@contextmanager
def shortcuts():
    substitutes = [
        (cluster.parse_cluster, _remembered(cluster.parse_cluster, _spec_key)),
        (
            effective_spec.effective_cluster,
            _remembered(effective_spec.effective_cluster, _status_key),
        ),
        (templates.backup_setup, _remembered(templates.backup_setup, id)),
        (stateful_set.stateful_set, _remembered_manifest(stateful_set.stateful_set)),
        (collector.collector_objects, _remembered_manifest(collector.collector_objects)),
        (desired.prepare, _remembered(desired.prepare, _bytes)),
        (update.new_object, _remembered(update.new_object, _bytes)),
        (update.plan_update, _remembered_plan(update.plan_update)),
        (record_format.from_record, _remembered(record_format.from_record, _bytes)),
        (objects.dig, _dig),
        (copy, SimpleNamespace(copy=copy.copy, deepcopy=_copy)),
        # The model stores an object as it is given, and nobody reads a diff.
        (update.acceptance_patch, lambda *_objects: None),
        (diff.masked_diff, lambda *_objects: {}),
        (diff.ansible_diff, lambda *_objects: {}),
        (reconciler._updated, lambda _before, after: reconciler.Reconciled("updated", after)),
        (stateful_sets.apply_services, _once(stateful_sets.apply_services)),
    ]
    with ExitStack() as stack:
        roles = {role: order.ROLES[role] for role in _DATA_ROLES}
        stack.enter_context(patch.object(runner, "ROLES", roles))
        for real, substitute in substitutes:
            replace_everywhere(stack, real, substitute)
        yield


def _once(apply_services):
    def applying(ctx, component):
        if len(ctx.find(kinds.SERVICE, component)) < 2:
            apply_services(ctx, component)

    return applying


def _dig(node, *path, default=None):
    """Without the real one's check for other mappings, which is a tenth of a pass."""
    try:
        for key in path:
            node = node.get(key)
    except AttributeError:
        return default
    return default if node is None else node


def _copy(value):
    try:
        return marshal.loads(marshal.dumps(value, 2))
    except ValueError:
        return copy.deepcopy(value)


def _bytes(*values):
    return marshal.dumps(values, 2)


def _spec_key(resource, **options):
    recorded = resource.get("status", {}).get("extensions", {})
    words = {key: value for key, value in recorded.items() if isinstance(value, str)}
    return _bytes(resource["metadata"]["uid"], resource["spec"], words, options)


def _status_key(declared, status):
    recorded = status.get("extensions", {})
    return id(declared), repr({k: v for k, v in recorded.items() if k not in _OBSERVATIONS})


def _remembered(function, key_of):
    slot_for = lru_cache(_REMEMBERED)(lambda _key: [])

    def remembering(*arguments, **options):
        slot = slot_for(key_of(*arguments, **options))
        if not slot:
            # The arguments are kept too, so that no other object can get an id that is in a key.
            slot += [function(*arguments, **options), arguments]
        return slot[0]

    return remembering


def _remembered_manifest(build):
    """Good for as long as every object that it looked up is the same."""
    known = _remembered(lambda *_arguments: [], lambda cluster, rest: (id(cluster), rest))

    def content(obj):
        if cluster_hash := _dig(obj, "data", "clusterHash"):
            # The rest of that record changes all the time, and no manifest reads it.
            return cluster_hash
        return obj and (obj.get("data"), obj.get("spec"), obj["metadata"].get("annotations"))

    def remembering(cluster, lookup, *rest):
        for asked, built in known(cluster, rest):
            if all(content(lookup(*what)) == answer for what, answer in asked):
                return marshal.loads(built)
        asked = []

        def noting(*what):
            asked.append((what, content(lookup(*what))))
            return lookup(*what)

        built = build(cluster, noting, *rest)
        known(cluster, rest).append((asked, marshal.dumps(built)))
        return built

    return remembering


def _remembered_plan(plan_update):
    plan = _remembered(plan_update, _bytes)

    def remembering(live, wanted, manager):
        changing = ("resourceVersion", "generation", "creationTimestamp")
        metadata = {key: value for key, value in live["metadata"].items() if key not in changing}
        lasting = {key: value for key, value in live.items() if key != "status"}
        found = plan(lasting | {"metadata": metadata}, wanted, manager)
        if found is None:
            return None
        current = {key: value for key, value in live["metadata"].items() if key in changing}
        body = found.body | {"metadata": found.body["metadata"] | current}
        return found._replace(body=body | {key: live[key] for key in live.keys() - lasting.keys()})

    return remembering
