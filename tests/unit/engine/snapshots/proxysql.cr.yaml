---
apiVersion: pxc.percona.com/v1
kind: PerconaXtraDBCluster
metadata: {name: stock, namespace: shop}
spec:
  crVersion: 1.14.0
  extensions: {timings: percona}
  pxc:
    size: 3
    affinity: {antiAffinityTopologyKey: none}
    volumeSpec:
      hostPath: {path: /srv/stock}
  proxysql:
    enabled: true
    size: 2
    affinity: {antiAffinityTopologyKey: none}
    volumeSpec:
      emptyDir: {}
