"""Kubernetes' own types, which stay plain JSON with their original keys."""

from __future__ import annotations

from typing import Annotated

from .._base.objects import Object
from .node import Embedded

Affinity = Annotated[Object, Embedded("Affinity")]
Claim = Annotated[Object, Embedded("PersistentVolumeClaim")]
ClaimSpec = Annotated[Object, Embedded("PersistentVolumeClaimSpec")]
Condition = Annotated[Object, Embedded("Condition")]
Container = Annotated[Object, Embedded("Container")]
EmptyDir = Annotated[Object, Embedded("EmptyDirVolumeSource")]
EnvVar = Annotated[Object, Embedded("EnvVar")]
HostPath = Annotated[Object, Embedded("HostPathVolumeSource")]
Lifecycle = Annotated[Object, Embedded("Lifecycle")]
LocalReference = Annotated[Object, Embedded("LocalObjectReference")]
PodSecurityContext = Annotated[Object, Embedded("PodSecurityContext")]
Probe = Annotated[Object, Embedded("Probe")]
Resources = Annotated[Object, Embedded("ResourceRequirements")]
SecretKeySelector = Annotated[Object, Embedded("SecretKeySelector")]
SecurityContext = Annotated[Object, Embedded("SecurityContext")]
SpreadConstraint = Annotated[Object, Embedded("TopologySpreadConstraint")]
Toleration = Annotated[Object, Embedded("Toleration")]
Volume = Annotated[Object, Embedded("Volume")]
