---
pxc_name: shop
pxc_namespace: shop
pxc_cr:
  - "{{ base_resource | combine({'spec': overrides}, recursive=true) }}"
  - "{{ lookup('ansible.builtin.template', 'shop-password.yaml.j2') }}"
  - backup-keys.yaml

base_resource:
  apiVersion: pxc.percona.com/v1
  kind: PerconaXtraDBCluster
  metadata:
    name: "{{ pxc_name }}"
  spec:
    crVersion: 1.19.0
    pxc:
      size: 3
      configuration: |
        [mysqld]
        innodb_buffer_pool_size={{ containerMemoryLimit * 3 / 4 }}
        max_connections={{ max_connections }}
      resources:
        limits:
          memory: 1Gi
      volumeSpec:
        persistentVolumeClaim:
          resources:
            requests:
              storage: 10Gi
    haproxy:
      enabled: true
      size: 2
    users:
      - name: shop
        dbs: [shop]
        grants: [ALL]
        passwordSecretRef:
          name: shop-password
          key: password
    backup:
      storages:
        s3:
          type: s3
          s3:
            bucket: "shop-backups/{{ inventory_hostname }}"
            region: eu-west-1
            credentialsSecret: backup-keys
