# Written by `make generate`: do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    pxc.percona.com/crd-revision: '7'
  name: perconaxtradbclusters.pxc.percona.com
spec:
  group: pxc.percona.com
  names:
    kind: PerconaXtraDBCluster
    listKind: PerconaXtraDBClusterList
    plural: perconaxtradbclusters
    shortNames:
    - pxc
    - pxcs
    singular: perconaxtradbcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.host
      name: Endpoint
      type: string
    - jsonPath: .status.state
      name: Status
      type: string
    - jsonPath: .status.pxc.ready
      name: PXC
      type: string
    - jsonPath: .status.proxysql.ready
      name: proxysql
      type: string
    - jsonPath: .status.haproxy.ready
      name: haproxy
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: A Galera cluster with its proxies, accounts, certificates and backup schedules.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What you ask for.
            properties:
              allowUnsafeConfigurations:
                description: 'Deprecated: sets all of unsafeFlags and, but for crVersion 1.15, turns TLS off unless `tls` asks for it.'
                type: boolean
              backup:
                description: Backups and point-in-time recovery.
                properties:
                  activeDeadlineSeconds:
                    description: Seconds that a backup's Job may run. At least 1. Needs crVersion 1.16.0.
                    type: integer
                  allowParallel:
                    description: 'Let backups run at the same time. Default: `true`.'
                    type: boolean
                  annotations:
                    description: 'Refused. It has no effect: set annotations in each of storages.'
                    x-kubernetes-preserve-unknown-fields: true
                  backoffLimit:
                    description: Retries of a failing Job.
                    type: integer
                  image:
                    description: 'Image of backups and restores. Default: that of the crVersion.'
                    type: string
                  imagePullPolicy:
                    description: 'When the image is pulled. One of: `Always`, `IfNotPresent`, `Never`. Default: `Always`.'
                    type: string
                  imagePullSecrets:
                    description: Secrets for pulling it.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  pitr:
                    description: The binlog collector.
                    properties:
                      enabled:
                        description: Upload binlogs, for point-in-time recovery.
                        type: boolean
                      resources:
                        description: Requests and limits of the collector.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      storageName:
                        description: 'Entry of `storages` that they go to: S3 or Azure.'
                        type: string
                      timeBetweenUploads:
                        description: 'Seconds between uploads. Default: `60`.'
                        type: number
                      timeoutSeconds:
                        description: 'Seconds that one upload may take. Default: `3600`.'
                        type: number
                    type: object
                  runningDeadlineSeconds:
                    description: 'Seconds that a backup''s Job may take to start running. Default: `1200`.'
                    type: integer
                  schedule:
                    description: Backups that are taken regularly.
                    items:
                      properties:
                        keep:
                          description: Deprecated spelling of retention.count.
                          type: integer
                        name:
                          description: Name of the schedule, which labels its backups. Required.
                          type: string
                        retention:
                          description: When they are deleted.
                          properties:
                            count:
                              description: Successful backups to keep; 0 keeps all.
                              type: integer
                            deleteFromStorage:
                              description: 'Delete an expired backup''s data too. Default: `true`. Needs crVersion 1.18.0.'
                              type: boolean
                            type:
                              description: 'How backups expire. One of: `count`. Default: `count`.'
                              type: string
                          type: object
                        schedule:
                          description: When backups are taken. Required.
                          type: string
                        storageName:
                          description: Entry of `storages` that they go to. Required.
                          type: string
                      type: object
                    type: array
                  serviceAccountName:
                    description: ServiceAccount of backup pods.
                    type: string
                  startingDeadlineSeconds:
                    description: Seconds that a backup may wait for its Job to be created.
                    type: integer
                  storages:
                    additionalProperties:
                      properties:
                        affinity:
                          description: Affinity of the Jobs' pods.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations of the Jobs and their pods.
                          type: object
                        azure:
                          description: An Azure blob container.
                          properties:
                            blockSize:
                              description: Bytes in a block of an uploaded binlog.
                              type: integer
                            concurrency:
                              description: Blocks of a binlog that are uploaded at once.
                              type: integer
                            container:
                              description: Blob container, optionally followed by `/prefix`.
                              type: string
                            credentialsSecret:
                              description: Secret with AZURE_STORAGE_ACCOUNT_NAME and AZURE_STORAGE_ACCOUNT_KEY.
                              type: string
                            endpointUrl:
                              description: Address of the store, if not the account's usual one.
                              type: string
                            storageClass:
                              description: Access tier of the blobs, such as Hot or Cool.
                              type: string
                          type: object
                        containerOptions:
                          description: Options of the Jobs' tools.
                          properties:
                            args:
                              description: Extra arguments of the backup tools.
                              properties:
                                xbcloud:
                                  description: Extra arguments of xbcloud.
                                  items:
                                    type: string
                                  type: array
                                xbstream:
                                  description: Extra arguments of xbstream.
                                  items:
                                    type: string
                                  type: array
                                xtrabackup:
                                  description: Extra arguments of xtrabackup.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            env:
                              description: Extra environment variables.
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                          type: object
                        containerSecurityContext:
                          description: Security context of the Jobs' containers.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        labels:
                          additionalProperties:
                            type: string
                          description: Extra labels of the Jobs and their pods.
                          type: object
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: Labels that a node must have.
                          type: object
                        podSecurityContext:
                          description: 'Security context of the Jobs'' pods. Default: group 1001.'
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        priorityClassName:
                          description: PriorityClass of the Jobs' pods.
                          type: string
                        resources:
                          description: Requests and limits of the Jobs.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        runtimeClassName:
                          description: RuntimeClass of the Jobs' pods.
                          type: string
                        s3:
                          description: An S3 bucket.
                          properties:
                            bucket:
                              description: Bucket, optionally followed by `/prefix`.
                              type: string
                            caBundle:
                              description: CA that signed the endpoint.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            credentialsSecret:
                              description: Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
                              type: string
                            endpointUrl:
                              description: Address of a store other than Amazon's.
                              type: string
                            region:
                              description: Region of the bucket.
                              type: string
                          type: object
                        schedulerName:
                          description: Scheduler that places the Jobs' pods.
                          type: string
                        tolerations:
                          description: Taints that the Jobs' pods put up with.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        topologySpreadConstraints:
                          description: How the Jobs' pods are spread over the nodes.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        type:
                          description: 'Which of volume, s3 and azure holds the backups. One of: `filesystem`, `s3`, `azure`. Required.'
                          type: string
                        verifyTLS:
                          description: 'Check the store''s certificate. Default: `true`.'
                          type: boolean
                        volume:
                          description: Claim to create for each backup.
                          properties:
                            emptyDir:
                              description: Scratch space that is lost with the pod.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            hostPath:
                              description: Directory on the node. Wins over emptyDir.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            persistentVolumeClaim:
                              description: Claim to create, ReadWriteOnce by default. Wins over hostPath and emptyDir.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    description: Places for backups, by name.
                    type: object
                  suspendedDeadlineSeconds:
                    description: Seconds that a backup may stay suspended while the cluster is unready.
                    type: integer
                  ttlSecondsAfterFinished:
                    description: Seconds after which a finished Job is deleted.
                    type: integer
                type: object
              crVersion:
                description: 'Release of Percona''s operator whose objects and default images you get. Default: `1.19.0`.'
                type: string
              enableCRValidationWebhook:
                description: 'Refused. It cannot be true: there is no webhook, and every pass validates before it writes.'
                x-kubernetes-preserve-unknown-fields: true
              enableVolumeExpansion:
                description: Grow the claims when their request grows.
                type: boolean
              extensions:
                description: Settings of this collection. Remove them to return to Percona's operator.
                properties:
                  caRotation:
                    description: Any text, such as a date. Each new value replaces the certificate authority.
                    type: string
                  drills:
                    description: Trial restores, which prove that backups can be restored.
                    properties:
                      query:
                        description: SQL to run on the restored data. It fails the drill if it gives no row, 0 or NULL.
                        type: string
                      resources:
                        description: Requests and limits of a drill's containers.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      schedule:
                        description: 'When the newest backup is restored on trial. Default: never.'
                        type: string
                      storageName:
                        description: Scheduled drills take only backups of this storage.
                        type: string
                      timeout:
                        description: 'How long a drill may take. Default: `12h`.'
                        type: string
                    type: object
                  foundingGuard:
                    description: 'Keep a member with empty or older data from starting the cluster. With `percona` timings it comes, by default, with the members'' next restart. Default: `true`.'
                    type: boolean
                  maintenanceWindows:
                    description: 'When members may be restarted for an update. None: at any time.'
                    items:
                      properties:
                        duration:
                          description: How long it stays open. Required.
                          type: string
                        schedule:
                          description: When the window opens. Required.
                          type: string
                        timeZone:
                          description: 'Time zone of the schedule. Default: `UTC`.'
                          type: string
                      type: object
                    type: array
                  monitoring:
                    description: Metrics and alerts for Prometheus.
                    properties:
                      enabled:
                        description: Add an exporter to each member, which restarts them.
                        type: boolean
                      exporter:
                        description: The exporter's container.
                        properties:
                          image:
                            description: 'Image of mysqld_exporter 0.15 or newer. Default: `prom/mysqld-exporter:v0.19.0`.'
                            type: string
                          resources:
                            description: 'Requests and limits of the exporter. Default: `{"limits": {"cpu": "100m", "memory": "128Mi"}}`.'
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels by which Prometheus selects the monitor and the rules.
                        type: object
                      monitor:
                        description: 'Kind of object that tells Prometheus about the exporters. One of: `ServiceMonitor`, `PodMonitor`. Default: `ServiceMonitor`.'
                        type: string
                      rules:
                        description: Alert rules.
                        properties:
                          enabled:
                            description: 'Create a PrometheusRule. Default: `true`.'
                            type: boolean
                          maxBackupAge:
                            description: 'Age of the newest scheduled backup at which an alert fires. Default: the days between backups, at least one, and two hours.'
                            type: string
                        type: object
                      toolbox:
                        description: A pod for running SQL by hand; works without `enabled`.
                        properties:
                          enabled:
                            description: Run a pod with a MySQL client that is set up for the cluster.
                            type: boolean
                          image:
                            description: 'Its image. Default: that of the members.'
                            type: string
                          resources:
                            description: Its requests and limits.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                    type: object
                  recovery:
                    description: Your decision when crash recovery cannot make one.
                    properties:
                      acceptDataLoss:
                        description: Do so even if another member may have newer data.
                        type: boolean
                      bootstrapFrom:
                        description: Pod to restart the cluster from after a full crash.
                        type: string
                    type: object
                  restore:
                    description: Scratch space and patience of restores.
                    properties:
                      scratchSize:
                        description: 'Size of the temporary claim of a restore or a drill. Default: twice a member''s claim for a restore, and once for a drill.'
                        type: string
                      scratchStorageClass:
                        description: 'Its StorageClass. Default: that of the members.'
                        type: string
                      startTimeout:
                        description: 'How long the first member may take to start on restored data. Default: `0.5h`.'
                        type: string
                    type: object
                  scheduler:
                    description: The pods that run backup schedules.
                    properties:
                      image:
                        description: 'Any image with Python 3.11 or newer as `python3`. Default: `python:3.13-slim`.'
                        type: string
                      imagePullPolicy:
                        description: 'When the image is pulled. One of: `Always`, `IfNotPresent`, `Never`. Default: `IfNotPresent`.'
                        type: string
                      resources:
                        description: Requests and limits of the pods.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  strategies:
                    description: 'For each part: keep it as specified, only create it, or leave it alone.'
                    properties:
                      backups:
                        description: 'Backups, schedules and the binlog collector. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                      configMaps:
                        description: 'The ConfigMaps. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                      haproxy:
                        description: 'HAProxy. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                      monitoring:
                        description: 'Monitors, alert rules and the toolbox. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                      proxysql:
                        description: 'ProxySQL. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                      pxc:
                        description: 'The members. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                      tls:
                        description: 'Certificates and issuers. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                      users:
                        description: 'Passwords and accounts. One of: `manage`, `init`, `ignore`. Default: `manage`.'
                        type: string
                    type: object
                  suspend:
                    description: Change nothing, and leave the pods running.
                    type: boolean
                  timings:
                    description: 'Defaults of probes and proxy checks. A cluster taken over from Percona''s operator defaults to `percona`, so that nothing restarts. One of: `fast`, `percona`. Default: `fast`.'
                    type: string
                  volumeGrowth:
                    description: Grow the members' claims as they fill.
                    properties:
                      max:
                        description: Size that they never grow beyond. Required.
                        type: string
                      step:
                        description: How much they grow each time. Required.
                        type: string
                      thresholdPercent:
                        description: 'Use at which the claims grow. From 1 to 99. Default: `80`.'
                        type: integer
                    type: object
                type: object
              haproxy:
                description: HAProxy in front of the members.
                properties:
                  affinity:
                    description: How pods are kept apart.
                    properties:
                      advanced:
                        description: Complete affinity, used instead of the key.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      antiAffinityTopologyKey:
                        description: 'Node label whose value no two pods share, or `none`. One of: `none`, `kubernetes.io/hostname`, `topology.kubernetes.io/zone`, `topology.kubernetes.io/region`, `failure-domain.beta.kubernetes.io/zone`, `failure-domain.beta.kubernetes.io/region`. Default: `kubernetes.io/hostname`.'
                        type: string
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the pods.
                    type: object
                  configuration:
                    description: Text of the program's own configuration file. With a memory limit, it may hold arithmetic such as `{{ containerMemoryLimit * 3 / 4 }}`.
                    type: string
                  containerSecurityContext:
                    description: Security context of the containers.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  enabled:
                    description: Run this proxy. At most one of the two can be enabled.
                    type: boolean
                  envVarsSecret:
                    description: 'Secret of extra environment variables. Default: `<cluster>-env-vars-<component>`.'
                    type: string
                  exposePrimary:
                    description: The Service that reaches the writer.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations of the Service.
                        type: object
                      enabled:
                        description: 'Refused. It cannot be false: an enabled proxy always has this Service.'
                        x-kubernetes-preserve-unknown-fields: true
                      externalTrafficPolicy:
                        description: 'Whether traffic to a NodePort or LoadBalancer may hop between nodes. One of: `Cluster`, `Local`. Default: `Cluster`.'
                        type: string
                      internalTrafficPolicy:
                        description: 'Whether traffic from inside Kubernetes may leave the client''s node. One of: `Cluster`, `Local`.'
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Extra labels of the Service.
                        type: object
                      loadBalancerClass:
                        description: Load balancer implementation to use. Needs crVersion 1.18.0.
                        type: string
                      loadBalancerIP:
                        description: Address to ask of the load balancer.
                        type: string
                      loadBalancerSourceRanges:
                        description: Networks that the load balancer lets in.
                        items:
                          type: string
                        type: array
                      trafficPolicy:
                        description: 'Refused. It has had no effect since crVersion 1.14: move it to externalTrafficPolicy, or remove it.'
                        x-kubernetes-preserve-unknown-fields: true
                      type:
                        description: 'Type of the Service. One of: `ClusterIP`, `NodePort`, `LoadBalancer`. Default: `ClusterIP`.'
                        type: string
                    type: object
                  exposeReplicas:
                    description: The Service that spreads reads over the members.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations of the Service.
                        type: object
                      enabled:
                        description: Create the Service. True only while all of exposeReplicas is left out.
                        type: boolean
                      externalTrafficPolicy:
                        description: 'Whether traffic to a NodePort or LoadBalancer may hop between nodes. One of: `Cluster`, `Local`. Default: `Cluster`.'
                        type: string
                      internalTrafficPolicy:
                        description: 'Whether traffic from inside Kubernetes may leave the client''s node. One of: `Cluster`, `Local`.'
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Extra labels of the Service.
                        type: object
                      loadBalancerClass:
                        description: Load balancer implementation to use. Needs crVersion 1.18.0.
                        type: string
                      loadBalancerIP:
                        description: Address to ask of the load balancer.
                        type: string
                      loadBalancerSourceRanges:
                        description: Networks that the load balancer lets in.
                        items:
                          type: string
                        type: array
                      onlyReaders:
                        description: Keep the writer out of the rotation. Needs crVersion 1.15.0.
                        type: boolean
                      trafficPolicy:
                        description: 'Refused. It has had no effect since crVersion 1.14: move it to externalTrafficPolicy, or remove it.'
                        x-kubernetes-preserve-unknown-fields: true
                      type:
                        description: 'Type of the Service. One of: `ClusterIP`, `NodePort`, `LoadBalancer`. Default: `ClusterIP`.'
                        type: string
                    type: object
                  externalTrafficPolicy:
                    description: 'Deprecated spelling of the main Service''s `externalTrafficPolicy`. One of: `Cluster`, `Local`.'
                    type: string
                  extraPVCs:
                    description: Existing claims to mount. Needs crVersion 1.19.0.
                    items:
                      properties:
                        claimName:
                          description: Existing claim to mount. Required.
                          type: string
                        mountPath:
                          description: Where the main container sees it. Required.
                          type: string
                        name:
                          description: Name of the volume in the pod. Required.
                          type: string
                        readOnly:
                          description: Mount it read-only.
                          type: boolean
                        subPath:
                          description: Directory of the volume to mount instead of its root.
                          type: string
                      type: object
                    type: array
                  forceUnsafeBootstrap:
                    description: 'Refused. It has had no effect since crVersion 1.10: use spec.extensions.recovery.'
                    x-kubernetes-preserve-unknown-fields: true
                  gracePeriod:
                    description: 'Seconds that a pod gets to shut down. Default: `30`.'
                    type: integer
                  healthCheck:
                    description: How HAProxy checks the members. With fast timings, `interval` defaults to 1000. Needs crVersion 1.19.0.
                    properties:
                      fall:
                        description: 'Failed checks in a row that take a member out. At least 1. Default: `2`.'
                        type: integer
                      interval:
                        description: 'Milliseconds between checks of a member. At least 1000. Default: `10000`.'
                        type: integer
                      rise:
                        description: 'Passed checks in a row that bring it back. At least 1. Default: `1`.'
                        type: integer
                    type: object
                  hookScript:
                    description: Shell script that runs before the main program starts.
                    type: string
                  image:
                    description: 'Image of the main container. Default: that of the crVersion.'
                    type: string
                  imagePullPolicy:
                    description: 'When the pod''s images are pulled. One of: `Always`, `IfNotPresent`, `Never`. Default: `Always`.'
                    type: string
                  imagePullSecrets:
                    description: Secrets for pulling images.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: Extra labels of the pods.
                    type: object
                  lifecycle:
                    description: Hooks of the main container.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  livenessDelaySec:
                    description: Deprecated spelling of livenessProbes.initialDelaySeconds; it wins.
                    type: integer
                  livenessProbes:
                    description: Timing of the liveness probe. Defaults follow `extensions.timings`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancerIP:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposePrimary.loadBalancerIP, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancerSourceRanges:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposePrimary.loadBalancerSourceRanges, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a node must have.
                    type: object
                  podDisruptionBudget:
                    description: Limit on evictions.
                    properties:
                      maxUnavailable:
                        description: Pods that evictions may take down at once. 1 if the whole budget is left out.
                        x-kubernetes-int-or-string: true
                      minAvailable:
                        description: Pods that evictions must leave running.
                        x-kubernetes-int-or-string: true
                    type: object
                  podSecurityContext:
                    description: 'Security context of the pods. Default, but for HAProxy: group 1001.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  priorityClassName:
                    description: PriorityClass of the pods.
                    type: string
                  readinessDelaySec:
                    description: Deprecated spelling of readinessProbes.initialDelaySeconds; it wins.
                    type: integer
                  readinessProbes:
                    description: Timing of the readiness probe. Defaults follow `extensions.timings`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicasExternalTrafficPolicy:
                    description: 'Deprecated spelling of exposeReplicas.externalTrafficPolicy. One of: `Cluster`, `Local`.'
                    type: string
                  replicasLoadBalancerIP:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposeReplicas.loadBalancerIP, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasLoadBalancerSourceRanges:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposeReplicas.loadBalancerSourceRanges, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceAnnotations:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposeReplicas.annotations, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceEnabled:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposeReplicas.enabled, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceLabels:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposeReplicas.labels, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceType:
                    description: 'Deprecated spelling of exposeReplicas.type. One of: `ClusterIP`, `NodePort`, `LoadBalancer`.'
                    type: string
                  resources:
                    description: Requests and limits of the main container.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runtimeClassName:
                    description: RuntimeClass of the pods.
                    type: string
                  schedulerName:
                    description: Scheduler that places the pods.
                    type: string
                  serviceAccountName:
                    description: 'ServiceAccount of the pods. Default: `default`.'
                    type: string
                  serviceAnnotations:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposePrimary.annotations, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  serviceLabels:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to exposePrimary.labels, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  serviceType:
                    description: 'Deprecated spelling of the main Service''s `type`. One of: `ClusterIP`, `NodePort`, `LoadBalancer`.'
                    type: string
                  sidecarPVCs:
                    description: Extra claim templates for the sidecars.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  sidecarResources:
                    description: Requests and limits of the containers that follow the members.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  sidecarVolumes:
                    description: Extra volumes for the sidecars.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  sidecars:
                    description: Extra containers.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  size:
                    description: Number of pods.
                    type: integer
                  sslInternalSecretName:
                    description: May only repeat spec.sslInternalSecretName.
                    type: string
                  sslSecretName:
                    description: May only repeat spec.sslSecretName.
                    type: string
                  tolerations:
                    description: Taints that the pods put up with.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  topologySpreadConstraints:
                    description: How pods are spread over the nodes.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  vaultSecretName:
                    description: May only repeat spec.vaultSecretName.
                    type: string
                  volumeSpec:
                    description: 'Refused. It has no effect here: HAProxy keeps no data.'
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              ignoreAnnotations:
                description: Annotations of Services that others manage.
                items:
                  type: string
                type: array
              ignoreLabels:
                description: Labels of Services that others manage.
                items:
                  type: string
                type: array
              initContainer:
                description: The containers that copy scripts into the pods.
                properties:
                  containerSecurityContext:
                    description: Security context of init containers, instead of their component's. Needs crVersion 1.16.0.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  image:
                    description: 'Image that holds the pods'' scripts. Default: Percona''s operator of the crVersion.'
                    type: string
                  resources:
                    description: 'Requests and limits of init containers. Default: `{"limits": {"cpu": "50m", "memory": "50M"}}`.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              initImage:
                description: Deprecated spelling of initContainer.image.
                type: string
              logCollectorSecretName:
                description: 'Secret of the log collector''s environment. Default: `<cluster>-log-collector`.'
                type: string
              logcollector:
                description: Fluent Bit and log rotation.
                properties:
                  configuration:
                    description: Extra Fluent Bit configuration.
                    type: string
                  containerSecurityContext:
                    description: Its security context.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  enabled:
                    description: Add it to the pods.
                    type: boolean
                  hookScript:
                    description: Shell script that runs before Fluent Bit starts.
                    type: string
                  image:
                    description: 'Its image. Default: that of the crVersion.'
                    type: string
                  imagePullPolicy:
                    description: 'When the image is pulled. One of: `Always`, `IfNotPresent`, `Never`. Default: `Always`.'
                    type: string
                  resources:
                    description: Its requests and limits.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runtimeClassName:
                    description: May only repeat pxc.runtimeClassName, since a pod has one runtime.
                    type: string
                type: object
              passwordGenerationOptions:
                description: What generated passwords look like.
                properties:
                  maxLength:
                    description: 'Longest password. From 8 to 32. Default: `20`.'
                    type: integer
                  minLength:
                    description: 'Shortest password. From 8 to 32. Default: `16`.'
                    type: integer
                  symbols:
                    description: 'Characters besides letters and digits. Default: `!#$%&()*+,-.<=>?@[]^_{}~`.'
                    type: string
                type: object
              pause:
                description: Stop all pods and keep the data.
                type: boolean
              platform:
                description: 'On OpenShift, pods get no fixed fsGroup. One of: `kubernetes`, `openshift`. Default: `kubernetes`.'
                type: string
              pmm:
                description: The client of Percona Monitoring and Management.
                properties:
                  containerSecurityContext:
                    description: Its security context.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  customClusterName:
                    description: Name of the cluster in PMM. Needs crVersion 1.18.0.
                    type: string
                  enabled:
                    description: Add it to the pods.
                    type: boolean
                  image:
                    description: 'Its image. Default: that of the crVersion.'
                    type: string
                  imagePullPolicy:
                    description: 'When the image is pulled. One of: `Always`, `IfNotPresent`, `Never`. Default: `Always`.'
                    type: string
                  livenessProbes:
                    description: Liveness probe of the client. Needs crVersion 1.17.0.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  proxysqlParams:
                    description: Extra arguments of `pmm-admin add proxysql`.
                    type: string
                  pxcParams:
                    description: Extra arguments of `pmm-admin add mysql`.
                    type: string
                  readinessProbes:
                    description: Readiness probe of the client. Needs crVersion 1.17.0.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  resources:
                    description: Its requests and limits.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runtimeClassName:
                    description: May only repeat pxc.runtimeClassName, since a pod has one runtime.
                    type: string
                  serverHost:
                    description: Address of the PMM server.
                    type: string
                  serverUser:
                    description: Account on a PMM 2 server, when no API key is used.
                    type: string
                type: object
              proxysql:
                description: ProxySQL in front of the members.
                properties:
                  affinity:
                    description: How pods are kept apart.
                    properties:
                      advanced:
                        description: Complete affinity, used instead of the key.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      antiAffinityTopologyKey:
                        description: 'Node label whose value no two pods share, or `none`. One of: `none`, `kubernetes.io/hostname`, `topology.kubernetes.io/zone`, `topology.kubernetes.io/region`, `failure-domain.beta.kubernetes.io/zone`, `failure-domain.beta.kubernetes.io/region`. Default: `kubernetes.io/hostname`.'
                        type: string
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the pods.
                    type: object
                  configuration:
                    description: Text of the program's own configuration file. With a memory limit, it may hold arithmetic such as `{{ containerMemoryLimit * 3 / 4 }}`.
                    type: string
                  containerSecurityContext:
                    description: Security context of the containers.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  enabled:
                    description: Run this proxy. At most one of the two can be enabled.
                    type: boolean
                  envVarsSecret:
                    description: 'Secret of extra environment variables. Default: `<cluster>-env-vars-<component>`.'
                    type: string
                  expose:
                    description: The Service that reaches ProxySQL.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations of the Service.
                        type: object
                      enabled:
                        description: 'Refused. It cannot be false: an enabled proxy always has this Service.'
                        x-kubernetes-preserve-unknown-fields: true
                      externalTrafficPolicy:
                        description: 'Whether traffic to a NodePort or LoadBalancer may hop between nodes. One of: `Cluster`, `Local`. Default: `Cluster`.'
                        type: string
                      internalTrafficPolicy:
                        description: 'Whether traffic from inside Kubernetes may leave the client''s node. One of: `Cluster`, `Local`.'
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Extra labels of the Service.
                        type: object
                      loadBalancerClass:
                        description: Load balancer implementation to use. Needs crVersion 1.18.0.
                        type: string
                      loadBalancerIP:
                        description: Address to ask of the load balancer.
                        type: string
                      loadBalancerSourceRanges:
                        description: Networks that the load balancer lets in.
                        items:
                          type: string
                        type: array
                      trafficPolicy:
                        description: 'Refused. It has had no effect since crVersion 1.14: move it to externalTrafficPolicy, or remove it.'
                        x-kubernetes-preserve-unknown-fields: true
                      type:
                        description: 'Type of the Service. One of: `ClusterIP`, `NodePort`, `LoadBalancer`. Default: `ClusterIP`.'
                        type: string
                    type: object
                  externalTrafficPolicy:
                    description: 'Deprecated spelling of the main Service''s `externalTrafficPolicy`. One of: `Cluster`, `Local`.'
                    type: string
                  extraPVCs:
                    description: Existing claims to mount. Needs crVersion 1.19.0.
                    items:
                      properties:
                        claimName:
                          description: Existing claim to mount. Required.
                          type: string
                        mountPath:
                          description: Where the main container sees it. Required.
                          type: string
                        name:
                          description: Name of the volume in the pod. Required.
                          type: string
                        readOnly:
                          description: Mount it read-only.
                          type: boolean
                        subPath:
                          description: Directory of the volume to mount instead of its root.
                          type: string
                      type: object
                    type: array
                  forceUnsafeBootstrap:
                    description: 'Refused. It has had no effect since crVersion 1.10: use spec.extensions.recovery.'
                    x-kubernetes-preserve-unknown-fields: true
                  gracePeriod:
                    description: 'Seconds that a pod gets to shut down. Default: `30`.'
                    type: integer
                  hookScript:
                    description: Shell script that runs before the main program starts.
                    type: string
                  image:
                    description: 'Image of the main container. Default: that of the crVersion.'
                    type: string
                  imagePullPolicy:
                    description: 'When the pod''s images are pulled. One of: `Always`, `IfNotPresent`, `Never`. Default: `Always`.'
                    type: string
                  imagePullSecrets:
                    description: Secrets for pulling images.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: Extra labels of the pods.
                    type: object
                  lifecycle:
                    description: Hooks of the main container.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  livenessDelaySec:
                    description: 'Refused. It has no effect here: ProxySQL''s pods have no probes.'
                    x-kubernetes-preserve-unknown-fields: true
                  livenessProbes:
                    description: 'Refused. It has no effect here: ProxySQL''s pods have no probes.'
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancerIP:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.loadBalancerIP, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancerSourceRanges:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.loadBalancerSourceRanges, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a node must have.
                    type: object
                  podDisruptionBudget:
                    description: Limit on evictions.
                    properties:
                      maxUnavailable:
                        description: Pods that evictions may take down at once. 1 if the whole budget is left out.
                        x-kubernetes-int-or-string: true
                      minAvailable:
                        description: Pods that evictions must leave running.
                        x-kubernetes-int-or-string: true
                    type: object
                  podSecurityContext:
                    description: 'Security context of the pods. Default, but for HAProxy: group 1001.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  priorityClassName:
                    description: PriorityClass of the pods.
                    type: string
                  readinessDelaySec:
                    description: 'Refused. It has no effect here: ProxySQL''s pods have no probes.'
                    x-kubernetes-preserve-unknown-fields: true
                  readinessProbes:
                    description: 'Refused. It has no effect here: ProxySQL''s pods have no probes.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasExternalTrafficPolicy:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceAnnotations:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceLabels:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceType:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  resources:
                    description: Requests and limits of the main container.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runtimeClassName:
                    description: RuntimeClass of the pods.
                    type: string
                  scheduler:
                    description: The external scheduler.
                    properties:
                      checkTimeoutMilliseconds:
                        description: 'Time for one check of a member. Default: `2000`.'
                        type: integer
                      enabled:
                        description: Let Percona's scheduler sort the members, not ProxySQL's own Galera support. Needs crVersion 1.19.0.
                        type: boolean
                      failureThreshold:
                        description: 'Failed checks that take a member out. Default: `3`.'
                        type: integer
                      maxConnections:
                        description: 'Connections from ProxySQL to a member. Default: `1000`.'
                        type: integer
                      nodeCheckIntervalMilliseconds:
                        description: 'Time between checks. Default: `2000`.'
                        type: integer
                      pingTimeoutMilliseconds:
                        description: 'Time to connect to a member. Default: `1000`.'
                        type: integer
                      successThreshold:
                        description: 'Passed checks that bring a member back. Default: `1`.'
                        type: integer
                      writerIsAlsoReader:
                        description: 'Send reads to the writer too. Default: `true`.'
                        type: boolean
                    type: object
                  schedulerName:
                    description: Scheduler that places the pods.
                    type: string
                  serviceAccountName:
                    description: 'ServiceAccount of the pods. Default: `default`.'
                    type: string
                  serviceAnnotations:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.annotations, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  serviceLabels:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.labels, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  serviceType:
                    description: 'Deprecated spelling of the main Service''s `type`. One of: `ClusterIP`, `NodePort`, `LoadBalancer`.'
                    type: string
                  sidecarPVCs:
                    description: Extra claim templates for the sidecars.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  sidecarResources:
                    description: Requests and limits of the containers that follow the members.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  sidecarVolumes:
                    description: Extra volumes for the sidecars.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  sidecars:
                    description: Extra containers.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  size:
                    description: Number of pods.
                    type: integer
                  sslInternalSecretName:
                    description: May only repeat spec.sslInternalSecretName.
                    type: string
                  sslSecretName:
                    description: May only repeat spec.sslSecretName.
                    type: string
                  tolerations:
                    description: Taints that the pods put up with.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  topologySpreadConstraints:
                    description: How pods are spread over the nodes.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  vaultSecretName:
                    description: May only repeat spec.vaultSecretName.
                    type: string
                  volumeSpec:
                    description: Where the data directory lives.
                    properties:
                      emptyDir:
                        description: Scratch space that is lost with the pod.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      hostPath:
                        description: Directory on the node. Wins over emptyDir.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      persistentVolumeClaim:
                        description: Claim to create, ReadWriteOnce by default. Wins over hostPath and emptyDir.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              pxc:
                description: The Galera members. Required.
                properties:
                  affinity:
                    description: How pods are kept apart.
                    properties:
                      advanced:
                        description: Complete affinity, used instead of the key.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      antiAffinityTopologyKey:
                        description: 'Node label whose value no two pods share, or `none`. One of: `none`, `kubernetes.io/hostname`, `topology.kubernetes.io/zone`, `topology.kubernetes.io/region`, `failure-domain.beta.kubernetes.io/zone`, `failure-domain.beta.kubernetes.io/region`. Default: `kubernetes.io/hostname`.'
                        type: string
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the pods.
                    type: object
                  autoRecovery:
                    description: 'Bring the cluster back after all members have crashed. Default: `true`.'
                    type: boolean
                  configuration:
                    description: Text of the program's own configuration file. With a memory limit, it may hold arithmetic such as `{{ containerMemoryLimit * 3 / 4 }}`.
                    type: string
                  containerSecurityContext:
                    description: Security context of the containers.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  enabled:
                    description: 'Refused. It cannot be false: stop the members with spec.pause.'
                    x-kubernetes-preserve-unknown-fields: true
                  envVarsSecret:
                    description: 'Secret of extra environment variables. Default: `<cluster>-env-vars-<component>`.'
                    type: string
                  expose:
                    description: Services that reach single members.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations of the Service.
                        type: object
                      enabled:
                        description: Give each member a Service of its own.
                        type: boolean
                      externalTrafficPolicy:
                        description: 'Whether traffic to a NodePort or LoadBalancer may hop between nodes. One of: `Cluster`, `Local`. Default: `Cluster`.'
                        type: string
                      internalTrafficPolicy:
                        description: 'Whether traffic from inside Kubernetes may leave the client''s node. One of: `Cluster`, `Local`.'
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Extra labels of the Service.
                        type: object
                      loadBalancerClass:
                        description: Load balancer implementation to use. Needs crVersion 1.18.0.
                        type: string
                      loadBalancerIP:
                        description: Refused. It cannot be shared by the members' Services.
                        x-kubernetes-preserve-unknown-fields: true
                      loadBalancerSourceRanges:
                        description: Networks that the load balancer lets in.
                        items:
                          type: string
                        type: array
                      trafficPolicy:
                        description: 'Refused. It has had no effect since crVersion 1.14: move it to externalTrafficPolicy, or remove it.'
                        x-kubernetes-preserve-unknown-fields: true
                      type:
                        description: 'Type of the Service. One of: `ClusterIP`, `NodePort`, `LoadBalancer`. Default: `ClusterIP`.'
                        type: string
                    type: object
                  externalTrafficPolicy:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.externalTrafficPolicy, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  extraPVCs:
                    description: Existing claims to mount. Needs crVersion 1.19.0.
                    items:
                      properties:
                        claimName:
                          description: Existing claim to mount. Required.
                          type: string
                        mountPath:
                          description: Where the main container sees it. Required.
                          type: string
                        name:
                          description: Name of the volume in the pod. Required.
                          type: string
                        readOnly:
                          description: Mount it read-only.
                          type: boolean
                        subPath:
                          description: Directory of the volume to mount instead of its root.
                          type: string
                      type: object
                    type: array
                  forceUnsafeBootstrap:
                    description: 'Refused. It has had no effect since crVersion 1.10: use spec.extensions.recovery.'
                    x-kubernetes-preserve-unknown-fields: true
                  gracePeriod:
                    description: 'Seconds that a member gets to shut down. Default: `600`.'
                    type: integer
                  hookScript:
                    description: Shell script that runs before the main program starts.
                    type: string
                  image:
                    description: 'Image of the main container. Default: that of the crVersion.'
                    type: string
                  imagePullPolicy:
                    description: 'When the pod''s images are pulled. One of: `Always`, `IfNotPresent`, `Never`. Default: `Always`.'
                    type: string
                  imagePullSecrets:
                    description: Secrets for pulling images.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: Extra labels of the pods.
                    type: object
                  lifecycle:
                    description: Hooks of the main container.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  livenessDelaySec:
                    description: Deprecated spelling of livenessProbes.initialDelaySeconds; it wins.
                    type: integer
                  livenessProbes:
                    description: Timing of the liveness probe. Defaults follow `extensions.timings`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancerIP:
                    description: Refused. It cannot be shared by the members' Services.
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancerSourceRanges:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.loadBalancerSourceRanges, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  mysqlAllocator:
                    description: 'Memory allocator to preload into mysqld. One of: `jemalloc`, `tcmalloc`. Needs crVersion 1.19.0.'
                    type: string
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a node must have.
                    type: object
                  podDisruptionBudget:
                    description: Limit on evictions.
                    properties:
                      maxUnavailable:
                        description: Pods that evictions may take down at once. 1 if the whole budget is left out.
                        x-kubernetes-int-or-string: true
                      minAvailable:
                        description: Pods that evictions must leave running.
                        x-kubernetes-int-or-string: true
                    type: object
                  podSecurityContext:
                    description: 'Security context of the pods. Default, but for HAProxy: group 1001.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  priorityClassName:
                    description: PriorityClass of the pods.
                    type: string
                  readinessDelaySec:
                    description: Deprecated spelling of readinessProbes.initialDelaySeconds; it wins.
                    type: integer
                  readinessProbes:
                    description: Timing of the readiness probe. Defaults follow `extensions.timings`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicasExternalTrafficPolicy:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceAnnotations:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceLabels:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicasServiceType:
                    description: 'Refused. It has no effect here: only HAProxy has a replicas Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  replicationChannels:
                    description: Asynchronous replication from or to another cluster.
                    items:
                      properties:
                        configuration:
                          description: How a replica connects.
                          properties:
                            ca:
                              description: Path, in the member's container, of the CA that signed the source.
                              type: string
                            sourceConnectRetry:
                              description: 'Seconds between attempts. Default: `60`.'
                              type: integer
                            sourceRetryCount:
                              description: 'Attempts on one source before the next. Default: `3`.'
                              type: integer
                            ssl:
                              description: Encrypt the channel. Needs `ca`.
                              type: boolean
                            sslSkipVerify:
                              description: Do not check the source's name in its certificate.
                              type: boolean
                          type: object
                        isSource:
                          description: This cluster is the source, not the replica.
                          type: boolean
                        name:
                          description: Name of the channel in MySQL. Required.
                          type: string
                        sourcesList:
                          description: Where a replica reads from.
                          items:
                            properties:
                              host:
                                description: Name or address of a member of the source cluster. Required.
                                type: string
                              port:
                                description: 'Its MySQL port. From 0 to 65535. Default: `3306`.'
                                type: integer
                              weight:
                                description: 'The heaviest reachable source is used. From 0 to 100. Default: `100`.'
                                type: integer
                            type: object
                          type: array
                      type: object
                    type: array
                  resources:
                    description: Requests and limits of the main container.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runtimeClassName:
                    description: RuntimeClass of the pods.
                    type: string
                  schedulerName:
                    description: Scheduler that places the pods.
                    type: string
                  serviceAccountName:
                    description: 'ServiceAccount of the pods. Default: `default`.'
                    type: string
                  serviceAnnotations:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.annotations, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  serviceLabels:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.labels, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  serviceType:
                    description: 'Refused. It has had no effect since crVersion 1.14: move it to expose.type, or remove it.'
                    x-kubernetes-preserve-unknown-fields: true
                  sidecarPVCs:
                    description: Extra claim templates for the sidecars.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  sidecarResources:
                    description: 'Refused. It has no effect here: set resources in each of sidecars.'
                    x-kubernetes-preserve-unknown-fields: true
                  sidecarVolumes:
                    description: Extra volumes for the sidecars.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  sidecars:
                    description: Extra containers.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  size:
                    description: Number of pods.
                    type: integer
                  sslInternalSecretName:
                    description: May only repeat spec.sslInternalSecretName.
                    type: string
                  sslSecretName:
                    description: May only repeat spec.sslSecretName.
                    type: string
                  tolerations:
                    description: Taints that the pods put up with.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  topologySpreadConstraints:
                    description: How pods are spread over the nodes.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  vaultSecretName:
                    description: May only repeat spec.vaultSecretName.
                    type: string
                  volumeSpec:
                    description: Where the data directory lives.
                    properties:
                      emptyDir:
                        description: Scratch space that is lost with the pod.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      hostPath:
                        description: Directory on the node. Wins over emptyDir.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      persistentVolumeClaim:
                        description: Claim to create, ReadWriteOnce by default. Wins over hostPath and emptyDir.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              secretsName:
                description: 'Secret of the system accounts'' passwords. Default: `<cluster>-secrets`.'
                type: string
              sslInternalSecretName:
                description: 'Secret of the certificate between members. Default: `<cluster>-ssl-internal`.'
                type: string
              sslSecretName:
                description: 'Secret of the certificate that clients see. Default: `<cluster>-ssl`.'
                type: string
              tls:
                description: Certificates.
                properties:
                  SANs:
                    description: Extra names in the certificates.
                    items:
                      type: string
                    type: array
                  caValidityDuration:
                    description: 'Lifetime of their CA. Default: `26280h`. Needs crVersion 1.19.0.'
                    type: string
                  certValidityDuration:
                    description: 'Lifetime of the certificates. If not set, self-issued ones last as long as their CA. Default: `2160h`. Needs crVersion 1.19.0.'
                    type: string
                  enabled:
                    description: 'Encrypt traffic. False needs unsafeFlags.tls. Default: `true`.'
                    type: boolean
                  issuerConf:
                    description: The cert-manager issuer to ask.
                    properties:
                      group:
                        description: API group of an external issuer.
                        type: string
                      kind:
                        description: Issuer, ClusterIssuer or the kind of an external issuer.
                        type: string
                      name:
                        description: Name of the issuer. Required.
                        type: string
                    type: object
                type: object
              unsafeFlags:
                description: Safety checks to lift.
                properties:
                  backupIfUnhealthy:
                    description: Allow backups of a cluster that is not ready.
                    type: boolean
                  proxySize:
                    description: Allow fewer than 2 proxies.
                    type: boolean
                  pxcSize:
                    description: Allow a number of members other than 3 or 5.
                    type: boolean
                  tls:
                    description: Allow TLS to be off.
                    type: boolean
                type: object
              updateStrategy:
                description: 'How members are restarted: the writer last, by Kubernetes, or only when you delete them. One of: `SmartUpdate`, `RollingUpdate`, `OnDelete`. Default: `RollingUpdate`.'
                type: string
              upgradeOptions:
                description: Automatic choice of images.
                properties:
                  apply:
                    description: 'Which images to take from the version service: disabled, never, recommended, latest or a version. Default: `disabled`.'
                    type: string
                  schedule:
                    description: When to ask the version service again.
                    type: string
                  versionServiceEndpoint:
                    description: Address of the version service.
                    type: string
                type: object
              users:
                description: Accounts for applications.
                items:
                  properties:
                    dbs:
                      description: 'Databases to create and grant on. None: grants are global.'
                      items:
                        type: string
                      type: array
                    grants:
                      description: Privileges, such as SELECT.
                      items:
                        type: string
                      type: array
                    hosts:
                      description: 'Hosts that it may connect from. Default: `["%"]`.'
                      items:
                        type: string
                      type: array
                    name:
                      description: Name of the account. Required.
                      type: string
                    passwordSecretRef:
                      description: 'Where its password is. Default: generated into `<cluster>-custom-user-secret`.'
                      properties:
                        key:
                          description: 'Its key that holds the password. Default: `password`.'
                          type: string
                        name:
                          description: Name of the Secret.
                          type: string
                      type: object
                    withGrantOption:
                      description: Let it pass its privileges on.
                      type: boolean
                  type: object
                type: array
              vaultSecretName:
                description: 'Secret that configures the Vault keyring. Default: `<cluster>-vault`.'
                type: string
            type: object
          status:
            description: What was last observed.
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.pxc.labelSelectorPath
        specReplicasPath: .spec.pxc.size
        statusReplicasPath: .status.pxc.size
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    pxc.percona.com/crd-revision: '7'
  name: perconaxtradbclusterbackups.pxc.percona.com
spec:
  group: pxc.percona.com
  names:
    kind: PerconaXtraDBClusterBackup
    listKind: PerconaXtraDBClusterBackupList
    plural: perconaxtradbclusterbackups
    shortNames:
    - pxc-backup
    - pxc-backups
    singular: perconaxtradbclusterbackup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pxcCluster
      name: Cluster
      type: string
    - jsonPath: .status.storageName
      name: Storage
      type: string
    - jsonPath: .status.destination
      name: Destination
      type: string
    - jsonPath: .status.state
      name: Status
      type: string
    - jsonPath: .status.completed
      name: Completed
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: One full backup of a cluster.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          priorityClassName:
            description: 'Refused. It has no effect here: set it in the cluster''s spec.backup.storages.'
            x-kubernetes-preserve-unknown-fields: true
          schedulerName:
            description: 'Refused. It has no effect here: set it in the cluster''s spec.backup.storages.'
            x-kubernetes-preserve-unknown-fields: true
          spec:
            description: What you ask for.
            properties:
              activeDeadlineSeconds:
                description: 'Seconds that the Job may run. Default: the cluster''s. At least 1.'
                type: integer
              containerOptions:
                description: Options of the backup tools, instead of the storage's.
                properties:
                  args:
                    description: Extra arguments of the backup tools.
                    properties:
                      xbcloud:
                        description: Extra arguments of xbcloud.
                        items:
                          type: string
                        type: array
                      xbstream:
                        description: Extra arguments of xbstream.
                        items:
                          type: string
                        type: array
                      xtrabackup:
                        description: Extra arguments of xtrabackup.
                        items:
                          type: string
                        type: array
                    type: object
                  env:
                    description: Extra environment variables.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
              pxcCluster:
                description: Cluster to back up. Required.
                type: string
              runningDeadlineSeconds:
                description: 'Seconds that the Job may take to start running. Default: the cluster''s.'
                type: integer
              startingDeadlineSeconds:
                description: 'Seconds to wait for the Job to be created. Default: the cluster''s.'
                type: integer
              storageName:
                description: Entry of its `backup.storages` to write to. Required.
                type: string
              suspendedDeadlineSeconds:
                description: 'Seconds that the backup may stay suspended. Default: the cluster''s.'
                type: integer
            type: object
          status:
            description: What was last observed.
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    pxc.percona.com/crd-revision: '7'
  name: perconaxtradbclusterrestores.pxc.percona.com
spec:
  group: pxc.percona.com
  names:
    kind: PerconaXtraDBClusterRestore
    listKind: PerconaXtraDBClusterRestoreList
    plural: perconaxtradbclusterrestores
    shortNames:
    - pxc-restore
    - pxc-restores
    singular: perconaxtradbclusterrestore
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pxcCluster
      name: Cluster
      type: string
    - jsonPath: .status.state
      name: Status
      type: string
    - jsonPath: .status.completed
      name: Completed
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: One replacement of a cluster's data with that of a backup.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What you ask for.
            properties:
              backupName:
                description: Backup resource to restore.
                type: string
              backupSource:
                description: A backup that has no resource here.
                properties:
                  azure:
                    description: The Azure container that holds it.
                    properties:
                      blockSize:
                        description: Bytes in a block of an uploaded binlog.
                        type: integer
                      concurrency:
                        description: Blocks of a binlog that are uploaded at once.
                        type: integer
                      container:
                        description: Blob container, optionally followed by `/prefix`.
                        type: string
                      credentialsSecret:
                        description: Secret with AZURE_STORAGE_ACCOUNT_NAME and AZURE_STORAGE_ACCOUNT_KEY.
                        type: string
                      endpointUrl:
                        description: Address of the store, if not the account's usual one.
                        type: string
                      storageClass:
                        description: Access tier of the blobs, such as Hot or Cool.
                        type: string
                    type: object
                  completed:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  conditions:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  destination:
                    description: 'The backup: `pvc/<claim>`, `s3://...` or `azure://...`.'
                    type: string
                  error:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  image:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  lastscheduled:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  latestRestorableTime:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  pvc:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  s3:
                    description: The S3 bucket that holds it.
                    properties:
                      bucket:
                        description: Bucket, optionally followed by `/prefix`.
                        type: string
                      caBundle:
                        description: CA that signed the endpoint.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      credentialsSecret:
                        description: Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
                        type: string
                      endpointUrl:
                        description: Address of a store other than Amazon's.
                        type: string
                      region:
                        description: Region of the bucket.
                        type: string
                    type: object
                  sslInternalSecretName:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  sslSecretName:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  state:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  storageName:
                    description: Entry of the cluster's `backup.storages` that holds it.
                    type: string
                  storage_type:
                    description: 'Kind of storage. One of: `filesystem`, `s3`, `azure`.'
                    type: string
                  vaultSecretName:
                    description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                    type: string
                  verifyTLS:
                    description: Check the store's certificate.
                    type: boolean
                type: object
              containerOptions:
                description: Options of the restore tools, instead of the storage's.
                properties:
                  args:
                    description: Extra arguments of the backup tools.
                    properties:
                      xbcloud:
                        description: Extra arguments of xbcloud.
                        items:
                          type: string
                        type: array
                      xbstream:
                        description: Extra arguments of xbstream.
                        items:
                          type: string
                        type: array
                      xtrabackup:
                        description: Extra arguments of xtrabackup.
                        items:
                          type: string
                        type: array
                    type: object
                  env:
                    description: Extra environment variables.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
              pitr:
                description: Binlogs to replay on top of the backup.
                properties:
                  backupSource:
                    description: Where the binlogs are.
                    properties:
                      azure:
                        description: The Azure container that holds it.
                        properties:
                          blockSize:
                            description: Bytes in a block of an uploaded binlog.
                            type: integer
                          concurrency:
                            description: Blocks of a binlog that are uploaded at once.
                            type: integer
                          container:
                            description: Blob container, optionally followed by `/prefix`.
                            type: string
                          credentialsSecret:
                            description: Secret with AZURE_STORAGE_ACCOUNT_NAME and AZURE_STORAGE_ACCOUNT_KEY.
                            type: string
                          endpointUrl:
                            description: Address of the store, if not the account's usual one.
                            type: string
                          storageClass:
                            description: Access tier of the blobs, such as Hot or Cool.
                            type: string
                        type: object
                      completed:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      conditions:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                      destination:
                        description: 'The backup: `pvc/<claim>`, `s3://...` or `azure://...`.'
                        type: string
                      error:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      image:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      lastscheduled:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      latestRestorableTime:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      pvc:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      s3:
                        description: The S3 bucket that holds it.
                        properties:
                          bucket:
                            description: Bucket, optionally followed by `/prefix`.
                            type: string
                          caBundle:
                            description: CA that signed the endpoint.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          credentialsSecret:
                            description: Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
                            type: string
                          endpointUrl:
                            description: Address of a store other than Amazon's.
                            type: string
                          region:
                            description: Region of the bucket.
                            type: string
                        type: object
                      sslInternalSecretName:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      sslSecretName:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      state:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      storageName:
                        description: Entry of the cluster's `backup.storages` that holds it.
                        type: string
                      storage_type:
                        description: 'Kind of storage. One of: `filesystem`, `s3`, `azure`.'
                        type: string
                      vaultSecretName:
                        description: Lets a backup's status be pasted here whole; says nothing about where the data is.
                        type: string
                      verifyTLS:
                        description: Check the store's certificate.
                        type: boolean
                    type: object
                  date:
                    description: Time in UTC to stop at, as `2025-12-31 23:59:00`.
                    type: string
                  gtid:
                    description: Transaction to stop before, or the set to skip.
                    type: string
                  type:
                    description: 'Replay all binlogs, up to `date`, up to `gtid`, or all but `gtid`. One of: `latest`, `date`, `transaction`, `skip`. Required.'
                    type: string
                type: object
              pxcCluster:
                description: Cluster whose data is replaced. Required.
                type: string
              resources:
                description: Requests and limits of the restore's Jobs.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            description: What was last observed.
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
    served: true
    storage: true
    subresources:
      status: {}
