# Three Galera members behind HAProxy, on the bundled images, sized for the lab.
apiVersion: pxc.percona.com/v1
kind: PerconaXtraDBCluster
metadata:
  name: demo
  namespace: demo
spec:
  crVersion: 1.19.0
  updateStrategy: SmartUpdate
  tls:
    enabled: true
  initContainer:
    image: pxc-k8s/galera:0.2.0
  pxc:
    size: 3
    image: pxc-k8s/galera:0.2.0
    imagePullPolicy: IfNotPresent
    resources:
      requests:
        cpu: 50m
        memory: 256Mi
    affinity:
      antiAffinityTopologyKey: kubernetes.io/hostname
    volumeSpec:
      persistentVolumeClaim:
        resources:
          requests:
            storage: 1Gi
  haproxy:
    enabled: true
    size: 2
    image: pxc-k8s/haproxy:0.2.0
    imagePullPolicy: IfNotPresent
    resources:
      requests:
        cpu: 20m
        memory: 64Mi
    affinity:
      antiAffinityTopologyKey: kubernetes.io/hostname
  backup:
    image: pxc-k8s/galera:0.2.0
    imagePullPolicy: IfNotPresent
    storages:
      s3:
        type: s3
        s3:
          bucket: backups
          region: us-east-1
          endpointUrl: http://s3.lab.svc:8333
          credentialsSecret: demo-s3
      pvc:
        type: filesystem
        volume:
          persistentVolumeClaim:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 1Gi
  extensions:
    # Backup schedules need only Python, and the lab cannot pull the default image.
    scheduler:
      image: pxc-k8s/galera:0.2.0
---
# The keys of the lab's S3 server, which nothing outside the lab can reach.
apiVersion: v1
kind: Secret
metadata:
  name: demo-s3
  namespace: demo
stringData:
  AWS_ACCESS_KEY_ID: lab-access-key
  AWS_SECRET_ACCESS_KEY: lab-secret-key
