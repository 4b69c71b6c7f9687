"""The fields of embedded Kubernetes types. Written by `make generate`: do not edit.

Each is `name:type`. `!` marks a required one, `[type]` is a list and `{type}` a map.
"""

from __future__ import annotations

# fmt: off
FIELDS = {
    "AWSElasticBlockStoreVolumeSource": "fsType:str partition:int readOnly:bool volumeID!:str",
    "Affinity":
        "nodeAffinity:NodeAffinity podAffinity:PodAffinity podAntiAffinity:PodAntiAffinity",
    "AppArmorProfile": "localhostProfile:str type!:str",
    "AzureDiskVolumeSource":
        "cachingMode:str diskName!:str diskURI!:str fsType:str kind:str readOnly:bool",
    "AzureFileVolumeSource": "readOnly:bool secretName!:str shareName!:str",
    "CSIVolumeSource":
        "driver!:str fsType:str nodePublishSecretRef:LocalObjectReference readOnly:bool "
        "volumeAttributes:{str}",
    "Capabilities": "add:[str] drop:[str]",
    "CephFSVolumeSource":
        "monitors!:[str] path:str readOnly:bool secretFile:str secretRef:LocalObjectReference "
        "user:str",
    "CinderVolumeSource": "fsType:str readOnly:bool secretRef:LocalObjectReference volumeID!:str",
    "ClusterTrustBundleProjection":
        "labelSelector:LabelSelector name:str optional:bool path!:str signerName:str user:int",
    "Condition":
        "lastTransitionTime!:str message!:str observedGeneration:int reason!:str status!:str "
        "type!:str",
    "ConfigMapEnvSource": "name:str optional:bool",
    "ConfigMapKeySelector": "key!:str name:str optional:bool",
    "ConfigMapProjection": "items:[KeyToPath] name:str optional:bool",
    "ConfigMapVolumeSource":
        "defaultMode:int defaultUser:int items:[KeyToPath] name:str optional:bool",
    "Container":
        "args:[str] command:[str] env:[EnvVar] envFrom:[EnvFromSource] image:str "
        "imagePullPolicy:str lifecycle:Lifecycle livenessProbe:Probe name!:str "
        "ports:[ContainerPort] readinessProbe:Probe resizePolicy:[ContainerResizePolicy] "
        "resources:ResourceRequirements restartPolicy:str "
        "restartPolicyRules:[ContainerRestartRule] securityContext:SecurityContext "
        "startupProbe:Probe stdin:bool stdinOnce:bool terminationMessagePath:str "
        "terminationMessagePolicy:str tty:bool volumeDevices:[VolumeDevice] "
        "volumeMounts:[VolumeMount] workingDir:str",
    "ContainerPort": "containerPort!:int hostIP:str hostPort:int name:str protocol:str",
    "ContainerResizePolicy": "resourceName!:str restartPolicy!:str",
    "ContainerRestartRule": "action!:str exitCodes:ContainerRestartRuleOnExitCodes",
    "ContainerRestartRuleOnExitCodes": "operator!:str values:[int]",
    "DownwardAPIProjection": "items:[DownwardAPIVolumeFile]",
    "DownwardAPIVolumeFile":
        "fieldRef:ObjectFieldSelector mode:int path!:str resourceFieldRef:ResourceFieldSelector "
        "user:int",
    "DownwardAPIVolumeSource": "defaultMode:int defaultUser:int items:[DownwardAPIVolumeFile]",
    "EmptyDirVolumeSource": "medium:str mode:int sizeLimit:quantity",
    "EnvFromSource": "configMapRef:ConfigMapEnvSource prefix:str secretRef:SecretEnvSource",
    "EnvVar": "name!:str value:str valueFrom:EnvVarSource",
    "EnvVarSource":
        "configMapKeyRef:ConfigMapKeySelector fieldRef:ObjectFieldSelector "
        "fileKeyRef:FileKeySelector resourceFieldRef:ResourceFieldSelector "
        "secretKeyRef:SecretKeySelector",
    "EphemeralVolumeSource": "volumeClaimTemplate:PersistentVolumeClaimTemplate",
    "ExecAction": "command:[str]",
    "FCVolumeSource": "fsType:str lun:int readOnly:bool targetWWNs:[str] wwids:[str]",
    "FileKeySelector": "key!:str optional:bool path!:str volumeName!:str",
    "FlexVolumeSource":
        "driver!:str fsType:str options:{str} readOnly:bool secretRef:LocalObjectReference",
    "FlockerVolumeSource": "datasetName:str datasetUUID:str",
    "GCEPersistentDiskVolumeSource": "fsType:str partition:int pdName!:str readOnly:bool",
    "GRPCAction": "mode:str port!:int service:str",
    "GitRepoVolumeSource": "directory:str repository!:str revision:str",
    "GlusterfsVolumeSource": "endpoints!:str path!:str readOnly:bool",
    "HTTPGetAction":
        "host:str httpHeaders:[HTTPHeader] path:str port!:port protocol:str scheme:str",
    "HTTPHeader": "name!:str value!:str",
    "HostPathVolumeSource": "path!:str type:str",
    "ISCSIVolumeSource":
        "chapAuthDiscovery:bool chapAuthSession:bool fsType:str initiatorName:str iqn!:str "
        "iscsiInterface:str lun!:int portals:[str] readOnly:bool secretRef:LocalObjectReference "
        "targetPortal!:str",
    "ImageVolumeSource": "pullPolicy:str reference:str",
    "KeyToPath": "key!:str mode:int path!:str user:int",
    "LabelSelector": "matchExpressions:[LabelSelectorRequirement] matchLabels:{str}",
    "LabelSelectorRequirement": "key!:str operator!:str values:[str]",
    "Lifecycle": "postStart:LifecycleHandler preStop:LifecycleHandler stopSignal:str",
    "LifecycleHandler":
        "exec:ExecAction httpGet:HTTPGetAction sleep:SleepAction tcpSocket:TCPSocketAction",
    "LocalObjectReference": "name:str",
    "ManagedFieldsEntry":
        "apiVersion:str fieldsType:str fieldsV1:object manager:str operation:str subresource:str "
        "time:str",
    "ModifyVolumeStatus": "status!:str targetVolumeAttributesClassName:str",
    "NFSVolumeSource": "path!:str readOnly:bool server!:str",
    "NodeAffinity":
        "preferredDuringSchedulingIgnoredDuringExecution:[PreferredSchedulingTerm] "
        "requiredDuringSchedulingIgnoredDuringExecution:NodeSelector",
    "NodeSelector": "nodeSelectorTerms!:[NodeSelectorTerm]",
    "NodeSelectorRequirement": "key!:str operator!:str values:[str]",
    "NodeSelectorTerm":
        "matchExpressions:[NodeSelectorRequirement] matchFields:[NodeSelectorRequirement]",
    "ObjectFieldSelector": "apiVersion:str fieldPath!:str",
    "ObjectMeta":
        "annotations:{str} creationTimestamp:str deletionGracePeriodSeconds:int "
        "deletionTimestamp:str finalizers:[str] generateName:str generation:int labels:{str} "
        "managedFields:[ManagedFieldsEntry] name:str namespace:str "
        "ownerReferences:[OwnerReference] resourceVersion:str selfLink:str uid:str",
    "OwnerReference":
        "apiVersion!:str blockOwnerDeletion:bool controller:bool kind!:str name!:str uid!:str",
    "PersistentVolumeClaim":
        "apiVersion:str kind:str metadata:ObjectMeta spec:PersistentVolumeClaimSpec "
        "status:PersistentVolumeClaimStatus",
    "PersistentVolumeClaimCondition":
        "lastProbeTime:str lastTransitionTime:str message:str reason:str status!:str type!:str",
    "PersistentVolumeClaimSpec":
        "accessModes:[str] dataSource:TypedLocalObjectReference "
        "dataSourceRef:TypedObjectReference resources:VolumeResourceRequirements "
        "selector:LabelSelector storageClassName:str volumeAttributesClassName:str volumeMode:str "
        "volumeName:str",
    "PersistentVolumeClaimStatus":
        "accessModes:[str] allocatedResourceStatuses:{str} allocatedResources:{quantity} "
        "capacity:{quantity} conditions:[PersistentVolumeClaimCondition] "
        "currentVolumeAttributesClassName:str healthStatus:VolumeHealthStatus "
        "modifyVolumeStatus:ModifyVolumeStatus phase:str",
    "PersistentVolumeClaimTemplate": "metadata:ObjectMeta spec!:PersistentVolumeClaimSpec",
    "PersistentVolumeClaimVolumeSource": "claimName!:str readOnly:bool",
    "PhotonPersistentDiskVolumeSource": "fsType:str pdID!:str",
    "PodAffinity":
        "preferredDuringSchedulingIgnoredDuringExecution:[WeightedPodAffinityTerm] "
        "requiredDuringSchedulingIgnoredDuringExecution:[PodAffinityTerm]",
    "PodAffinityTerm":
        "labelSelector:LabelSelector matchLabelKeys:[str] mismatchLabelKeys:[str] "
        "namespaceSelector:LabelSelector namespaces:[str] topologyKey!:str",
    "PodAntiAffinity":
        "preferredDuringSchedulingIgnoredDuringExecution:[WeightedPodAffinityTerm] "
        "requiredDuringSchedulingIgnoredDuringExecution:[PodAffinityTerm]",
    "PodCertificateProjection":
        "certificateChainPath:str credentialBundlePath:str keyPath:str keyType!:str "
        "maxExpirationSeconds:int signerName!:str user:int userAnnotations:{str}",
    "PodSecurityContext":
        "appArmorProfile:AppArmorProfile fsGroup:int fsGroupChangePolicy:str runAsGroup:int "
        "runAsNonRoot:bool runAsUser:int seLinuxChangePolicy:str seLinuxOptions:SELinuxOptions "
        "seccompProfile:SeccompProfile supplementalGroups:[int] supplementalGroupsPolicy:str "
        "sysctls:[Sysctl] windowsOptions:WindowsSecurityContextOptions",
    "PortworxVolumeSource": "fsType:str readOnly:bool volumeID!:str",
    "PreferredSchedulingTerm": "preference!:NodeSelectorTerm weight!:int",
    "Probe":
        "exec:ExecAction failureThreshold:int grpc:GRPCAction httpGet:HTTPGetAction "
        "initialDelaySeconds:int periodSeconds:int successThreshold:int tcpSocket:TCPSocketAction "
        "terminationGracePeriodSeconds:int timeoutSeconds:int",
    "ProjectedVolumeSource": "defaultMode:int defaultUser:int sources:[VolumeProjection]",
    "QuobyteVolumeSource": "group:str readOnly:bool registry!:str tenant:str user:str volume!:str",
    "RBDVolumeSource":
        "fsType:str image!:str keyring:str monitors!:[str] pool:str readOnly:bool "
        "secretRef:LocalObjectReference user:str",
    "ResourceClaim": "name!:str request:str",
    "ResourceFieldSelector": "containerName:str divisor:quantity resource!:str",
    "ResourceRequirements": "claims:[ResourceClaim] limits:{quantity} requests:{quantity}",
    "SELinuxOptions": "level:str role:str type:str user:str",
    "ScaleIOVolumeSource":
        "fsType:str gateway!:str protectionDomain:str readOnly:bool "
        "secretRef!:LocalObjectReference sslEnabled:bool storageMode:str storagePool:str "
        "system!:str volumeName:str",
    "SeccompProfile": "localhostProfile:str type!:str",
    "SecretEnvSource": "name:str optional:bool",
    "SecretKeySelector": "key!:str name:str optional:bool",
    "SecretProjection": "items:[KeyToPath] name:str optional:bool",
    "SecretVolumeSource":
        "defaultMode:int defaultUser:int items:[KeyToPath] optional:bool secretName:str",
    "SecurityContext":
        "allowPrivilegeEscalation:bool appArmorProfile:AppArmorProfile capabilities:Capabilities "
        "privileged:bool procMount:str readOnlyRootFilesystem:bool runAsGroup:int "
        "runAsNonRoot:bool runAsUser:int seLinuxOptions:SELinuxOptions "
        "seccompProfile:SeccompProfile windowsOptions:WindowsSecurityContextOptions",
    "ServiceAccountTokenProjection": "audience:str expirationSeconds:int path!:str user:int",
    "SleepAction": "seconds!:int",
    "StorageOSVolumeSource":
        "fsType:str readOnly:bool secretRef:LocalObjectReference volumeName:str "
        "volumeNamespace:str",
    "Sysctl": "name!:str value!:str",
    "TCPSocketAction": "host:str port!:port",
    "Toleration": "effect:str key:str operator:str tolerationSeconds:int value:str",
    "TopologySpreadConstraint":
        "labelSelector:LabelSelector matchLabelKeys:[str] maxSkew!:int minDomains:int "
        "nodeAffinityPolicy:str nodeTaintsPolicy:str topologyKey!:str whenUnsatisfiable!:str",
    "TypedLocalObjectReference": "apiGroup:str kind!:str name!:str",
    "TypedObjectReference": "apiGroup:str kind!:str name!:str namespace:str",
    "Volume":
        "awsElasticBlockStore:AWSElasticBlockStoreVolumeSource azureDisk:AzureDiskVolumeSource "
        "azureFile:AzureFileVolumeSource cephfs:CephFSVolumeSource cinder:CinderVolumeSource "
        "configMap:ConfigMapVolumeSource csi:CSIVolumeSource downwardAPI:DownwardAPIVolumeSource "
        "emptyDir:EmptyDirVolumeSource ephemeral:EphemeralVolumeSource fc:FCVolumeSource "
        "flexVolume:FlexVolumeSource flocker:FlockerVolumeSource "
        "gcePersistentDisk:GCEPersistentDiskVolumeSource gitRepo:GitRepoVolumeSource "
        "glusterfs:GlusterfsVolumeSource hostPath:HostPathVolumeSource image:ImageVolumeSource "
        "iscsi:ISCSIVolumeSource name!:str nfs:NFSVolumeSource "
        "persistentVolumeClaim:PersistentVolumeClaimVolumeSource "
        "photonPersistentDisk:PhotonPersistentDiskVolumeSource "
        "portworxVolume:PortworxVolumeSource projected:ProjectedVolumeSource "
        "quobyte:QuobyteVolumeSource rbd:RBDVolumeSource scaleIO:ScaleIOVolumeSource "
        "secret:SecretVolumeSource storageos:StorageOSVolumeSource "
        "vsphereVolume:VsphereVirtualDiskVolumeSource",
    "VolumeDevice": "devicePath!:str name!:str",
    "VolumeHealthCondition": "message:str reason!:str status!:str",
    "VolumeHealthStatus": "healthConditions:[VolumeHealthCondition] lastTransitionTime:str",
    "VolumeMount":
        "bindMountOptions:[str] mountPath!:str mountPropagation:str name!:str readOnly:bool "
        "recursiveReadOnly:str subPath:str subPathExpr:str",
    "VolumeProjection":
        "clusterTrustBundle:ClusterTrustBundleProjection configMap:ConfigMapProjection "
        "downwardAPI:DownwardAPIProjection podCertificate:PodCertificateProjection "
        "secret:SecretProjection serviceAccountToken:ServiceAccountTokenProjection",
    "VolumeResourceRequirements": "limits:{quantity} requests:{quantity}",
    "VsphereVirtualDiskVolumeSource":
        "fsType:str storagePolicyID:str storagePolicyName:str volumePath!:str",
    "WeightedPodAffinityTerm": "podAffinityTerm!:PodAffinityTerm weight!:int",
    "WindowsSecurityContextOptions":
        "gmsaCredentialSpec:str gmsaCredentialSpecName:str hostProcess:bool runAsUserName:str",
}
