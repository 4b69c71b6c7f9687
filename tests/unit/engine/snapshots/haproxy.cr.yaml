---
apiVersion: pxc.percona.com/v1
kind: PerconaXtraDBCluster
metadata: {name: orders, namespace: shop}
spec:
  crVersion: 1.19.0
  updateStrategy: SmartUpdate
  extensions: {foundingGuard: false}
  pxc:
    size: 3
    configuration: |
      [mysqld]
      proxy_protocol_networks = *
    resources:
      limits: {memory: 2Gi}
    volumeSpec:
      persistentVolumeClaim:
        storageClassName: ssd
        resources:
          requests: {storage: 20Gi}
  haproxy: {enabled: true, size: 2}
  logcollector: {enabled: true}
