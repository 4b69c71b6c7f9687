---
apiVersion: v1
data:
  auto-config.cnf: |-
    [mysqld]
    innodb_buffer_pool_size = 1073741824
    max_connections = 170
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: auto-orders-pxc
  namespace: shop
---
apiVersion: v1
data:
  init.cnf: |
    [mysqld]
    proxy_protocol_networks = *
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: orders-pxc
  namespace: shop
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: pxc
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: orders-pxc
  namespace: shop
spec:
  clusterIP: None
  ports:
  - name: mysql
    port: 3306
    targetPort: 3306
  - name: mysql-admin
    port: 33062
    targetPort: 33062
  - name: mysqlx
    port: 33060
    targetPort: 33060
  selector:
    app.kubernetes.io/component: pxc
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: pxc
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: orders-pxc-unready
  namespace: shop
spec:
  clusterIP: None
  ports:
  - name: mysql
    port: 3306
    targetPort: 3306
  - name: mysql-admin
    port: 33062
    targetPort: 33062
  - name: mysqlx
    port: 33060
    targetPort: 33060
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: pxc
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders-pxc
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/component: pxc
      app.kubernetes.io/instance: orders
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
  serviceName: orders-pxc
  template:
    metadata:
      annotations:
        kubectl.kubernetes.io/default-container: pxc
        percona.com/configuration-hash: c63722e2bd03aeb29c2559113cdc0295
      labels:
        app.kubernetes.io/component: pxc
        app.kubernetes.io/instance: orders
        app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
        app.kubernetes.io/name: percona-xtradb-cluster
        app.kubernetes.io/part-of: percona-xtradb-cluster
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app.kubernetes.io/component: pxc
                app.kubernetes.io/instance: orders
                app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
                app.kubernetes.io/name: percona-xtradb-cluster
                app.kubernetes.io/part-of: percona-xtradb-cluster
            topologyKey: kubernetes.io/hostname
      containers:
      - env:
        - name: LOG_DATA_DIR
          value: /var/lib/mysql
        - name: POD_NAMESPASE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        envFrom:
        - secretRef:
            name: orders-log-collector
            optional: true
        image: percona/fluentbit:4.0.1-1
        imagePullPolicy: Always
        name: logs
        volumeMounts:
        - mountPath: /var/lib/mysql
          name: datadir
      - args:
        - logrotate
        env:
        - name: SERVICE_TYPE
          value: mysql
        - name: MONITOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: monitor
              name: internal-orders
        image: percona/fluentbit:4.0.1-1
        imagePullPolicy: Always
        name: logrotate
        volumeMounts:
        - mountPath: /var/lib/mysql
          name: datadir
      - args:
        - mysqld
        command:
        - /var/lib/mysql/pxc-entrypoint.sh
        env:
        - name: PXC_SERVICE
          value: orders-pxc-unready
        - name: MONITOR_HOST
          value: '%'
        - name: MYSQL_ROOT_PASSWORD
          valueFrom:
            secretKeyRef:
              key: root
              name: internal-orders
        - name: XTRABACKUP_PASSWORD
          valueFrom:
            secretKeyRef:
              key: xtrabackup
              name: internal-orders
        - name: MONITOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: monitor
              name: internal-orders
        - name: LOG_DATA_DIR
          value: /var/lib/mysql
        - name: IS_LOGCOLLECTOR
          value: 'yes'
        - name: CLUSTER_HASH
          value: '2166136'
        - name: OPERATOR_ADMIN_PASSWORD
          valueFrom:
            secretKeyRef:
              key: operator
              name: internal-orders
        - name: LIVENESS_CHECK_TIMEOUT
          value: '5'
        - name: READINESS_CHECK_TIMEOUT
          value: '15'
        - name: DEFAULT_AUTHENTICATION_PLUGIN
          value: caching_sha2_password
        - name: MYSQL_NOTIFY_SOCKET
          value: /var/lib/mysql/notify.sock
        - name: MYSQL_STATE_FILE
          value: /var/lib/mysql/mysql.state
        envFrom:
        - secretRef:
            name: orders-env-vars-pxc
            optional: true
        image: percona/percona-xtradb-cluster:8.4.7-7.1
        imagePullPolicy: Always
        livenessProbe:
          exec:
            command:
            - /var/lib/mysql/liveness-check.sh
          failureThreshold: 3
          initialDelaySeconds: 300
          successThreshold: 1
          timeoutSeconds: 5
        name: pxc
        ports:
        - containerPort: 3306
          name: mysql
        - containerPort: 4444
          name: sst
        - containerPort: 4567
          name: write-set
        - containerPort: 4568
          name: ist
        - containerPort: 33062
          name: mysql-admin
        - containerPort: 33060
          name: mysqlx
        readinessProbe:
          exec:
            command:
            - /var/lib/mysql/readiness-check.sh
          failureThreshold: 5
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 15
        resources:
          limits:
            memory: 2Gi
        volumeMounts:
        - mountPath: /var/lib/mysql
          name: datadir
        - mountPath: /etc/percona-xtradb-cluster.conf.d
          name: config
        - mountPath: /tmp
          name: tmp
        - mountPath: /etc/mysql/ssl
          name: ssl
        - mountPath: /etc/mysql/ssl-internal
          name: ssl-internal
        - mountPath: /etc/mysql/mysql-users-secret
          name: mysql-users-secret-file
        - mountPath: /etc/my.cnf.d
          name: auto-config
        - mountPath: /etc/mysql/vault-keyring-secret
          name: vault-keyring-secret
        - mountPath: /etc/mysql/init-file
          name: mysql-init-file
      initContainers:
      - command:
        - /pxc-init-entrypoint.sh
        image: percona/percona-xtradb-cluster-operator:1.19.0
        imagePullPolicy: Always
        name: pxc-init
        resources:
          limits:
            cpu: 50m
            memory: 50M
        volumeMounts:
        - mountPath: /var/lib/mysql
          name: datadir
      securityContext:
        fsGroup: 1001
        supplementalGroups:
        - 1001
      serviceAccountName: default
      terminationGracePeriodSeconds: 600
      volumes:
      - emptyDir: {}
        name: tmp
      - configMap:
          name: orders-pxc
          optional: true
        name: config
      - name: ssl-internal
        secret:
          optional: true
          secretName: orders-ssl-internal
      - name: ssl
        secret:
          optional: false
          secretName: orders-ssl
      - configMap:
          name: auto-orders-pxc
          optional: true
        name: auto-config
      - name: vault-keyring-secret
        secret:
          optional: true
          secretName: orders-vault
      - name: mysql-users-secret-file
        secret:
          optional: false
          secretName: internal-orders
      - name: mysql-init-file
        secret:
          optional: true
          secretName: orders-mysql-init
  updateStrategy:
    type: OnDelete
  volumeClaimTemplates:
  - metadata:
      labels:
        app.kubernetes.io/component: pxc
        app.kubernetes.io/instance: orders
        app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
        app.kubernetes.io/name: percona-xtradb-cluster
        app.kubernetes.io/part-of: percona-xtradb-cluster
      name: datadir
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 20Gi
      storageClassName: ssd
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/component: pxc
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: orders-pxc
  namespace: shop
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: pxc
      app.kubernetes.io/instance: orders
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: haproxy
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: orders-haproxy
  namespace: shop
spec:
  ports:
  - name: mysql
    port: 3306
    targetPort: 3306
  - name: proxy-protocol
    port: 3309
    targetPort: 3309
  - name: mysql-admin
    port: 33062
    targetPort: 33062
  - name: mysqlx
    port: 33060
    targetPort: 33060
  - name: stats
    port: 8404
    targetPort: 8404
  selector:
    app.kubernetes.io/component: haproxy
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: haproxy
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: orders-haproxy-replicas
  namespace: shop
spec:
  ports:
  - name: mysql-replicas
    port: 3306
    targetPort: 3307
  selector:
    app.kubernetes.io/component: haproxy
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  type: ClusterIP
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders-haproxy
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: haproxy
      app.kubernetes.io/instance: orders
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
  serviceName: orders-haproxy
  template:
    metadata:
      annotations:
        kubectl.kubernetes.io/default-container: haproxy
        percona.com/configuration-hash: d41d8cd98f00b204e9800998ecf8427e
      labels:
        app.kubernetes.io/component: haproxy
        app.kubernetes.io/instance: orders
        app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
        app.kubernetes.io/name: percona-xtradb-cluster
        app.kubernetes.io/part-of: percona-xtradb-cluster
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app.kubernetes.io/component: haproxy
                app.kubernetes.io/instance: orders
                app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
                app.kubernetes.io/name: percona-xtradb-cluster
                app.kubernetes.io/part-of: percona-xtradb-cluster
            topologyKey: kubernetes.io/hostname
      containers:
      - args:
        - haproxy
        command:
        - /opt/percona/haproxy-entrypoint.sh
        env:
        - name: PXC_SERVICE
          value: orders-pxc
        - name: LIVENESS_CHECK_TIMEOUT
          value: '5'
        - name: READINESS_CHECK_TIMEOUT
          value: '1'
        - name: IS_PROXY_PROTOCOL
          value: 'yes'
        envFrom:
        - secretRef:
            name: orders-env-vars-haproxy
            optional: true
        image: percona/haproxy:2.8.17
        imagePullPolicy: Always
        livenessProbe:
          exec:
            command:
            - /opt/percona/haproxy_liveness_check.sh
          failureThreshold: 4
          initialDelaySeconds: 60
          periodSeconds: 30
          successThreshold: 1
          timeoutSeconds: 5
        name: haproxy
        ports:
        - containerPort: 3306
          name: mysql
        - containerPort: 3307
          name: mysql-replicas
        - containerPort: 3309
          name: proxy-protocol
        - containerPort: 33062
          name: mysql-admin
        - containerPort: 33060
          name: mysqlx
        - containerPort: 8404
          name: stats
        readinessProbe:
          exec:
            command:
            - /opt/percona/haproxy_readiness_check.sh
          failureThreshold: 8
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 1
        volumeMounts:
        - mountPath: /etc/haproxy-custom/
          name: haproxy-custom
        - mountPath: /etc/haproxy/pxc
          name: haproxy-auto
        - mountPath: /opt/percona
          name: bin
        - mountPath: /etc/mysql/mysql-users-secret
          name: mysql-users-secret-file
        - mountPath: /etc/mysql/haproxy-env-secret
          name: orders-env-vars-haproxy
      - args:
        - /opt/percona/peer-list
        - -on-change=/opt/percona/haproxy_add_pxc_nodes.sh
        - -service=$(PXC_SERVICE)
        - -protocol=$(PEER_LIST_SRV_PROTOCOL)
        command:
        - /opt/percona/haproxy-entrypoint.sh
        env:
        - name: PXC_SERVICE
          value: orders-pxc
        - name: IS_PROXY_PROTOCOL
          value: 'yes'
        - name: REPLICAS_SVC_ONLY_READERS
          value: 'false'
        - name: HA_SERVER_OPTIONS
          value: resolvers kubernetes check inter 1000 rise 1 fall 2 weight 1 on-marked-down shutdown-sessions
        envFrom:
        - secretRef:
            name: orders-env-vars-haproxy
            optional: true
        image: percona/haproxy:2.8.17
        imagePullPolicy: Always
        name: pxc-monit
        volumeMounts:
        - mountPath: /etc/haproxy-custom/
          name: haproxy-custom
        - mountPath: /etc/haproxy/pxc
          name: haproxy-auto
        - mountPath: /etc/mysql/mysql-users-secret
          name: mysql-users-secret-file
        - mountPath: /etc/mysql/haproxy-env-secret
          name: orders-env-vars-haproxy
        - mountPath: /opt/percona
          name: bin
      initContainers:
      - command:
        - /pxc-init-entrypoint.sh
        image: percona/percona-xtradb-cluster-operator:1.19.0
        imagePullPolicy: Always
        name: pxc-init
        resources:
          limits:
            cpu: 50m
            memory: 50M
        volumeMounts:
        - mountPath: /var/lib/mysql
          name: bin
      - command:
        - /haproxy-init-entrypoint.sh
        image: percona/percona-xtradb-cluster-operator:1.19.0
        imagePullPolicy: Always
        name: haproxy-init
        resources:
          limits:
            cpu: 50m
            memory: 50M
        volumeMounts:
        - mountPath: /opt/percona
          name: bin
      serviceAccountName: default
      terminationGracePeriodSeconds: 30
      volumes:
      - configMap:
          name: orders-haproxy
          optional: true
        name: haproxy-custom
      - emptyDir: {}
        name: haproxy-auto
      - name: mysql-users-secret-file
        secret:
          optional: false
          secretName: internal-orders
      - name: orders-env-vars-haproxy
        secret:
          optional: true
          secretName: orders-env-vars-haproxy
      - emptyDir: {}
        name: bin
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/component: haproxy
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: orders-haproxy
  namespace: shop
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: haproxy
      app.kubernetes.io/instance: orders
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
