---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: pxc
    app.kubernetes.io/instance: stock
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: stock-pxc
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
    app.kubernetes.io/instance: stock
    app.kubernetes.io/name: percona-xtradb-cluster
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: pxc
    app.kubernetes.io/instance: stock
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: stock-pxc-unready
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
    app.kubernetes.io/instance: stock
    app.kubernetes.io/name: percona-xtradb-cluster
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: stock-pxc
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/component: pxc
      app.kubernetes.io/instance: stock
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
  serviceName: stock-pxc
  template:
    metadata:
      annotations:
        percona.com/configuration-hash: d41d8cd98f00b204e9800998ecf8427e
      labels:
        app.kubernetes.io/component: pxc
        app.kubernetes.io/instance: stock
        app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
        app.kubernetes.io/name: percona-xtradb-cluster
        app.kubernetes.io/part-of: percona-xtradb-cluster
    spec:
      containers:
      - args:
        - mysqld
        command:
        - /var/lib/mysql/pxc-entrypoint.sh
        env:
        - name: PXC_SERVICE
          value: stock-pxc-unready
        - name: MONITOR_HOST
          value: '%'
        - name: MYSQL_ROOT_PASSWORD
          valueFrom:
            secretKeyRef:
              key: root
              name: internal-stock
        - name: XTRABACKUP_PASSWORD
          valueFrom:
            secretKeyRef:
              key: xtrabackup
              name: internal-stock
        - name: MONITOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: monitor
              name: internal-stock
        - name: CLUSTER_HASH
          value: '2166136'
        - name: OPERATOR_ADMIN_PASSWORD
          valueFrom:
            secretKeyRef:
              key: operator
              name: internal-stock
        - name: LIVENESS_CHECK_TIMEOUT
          value: '5'
        - name: READINESS_CHECK_TIMEOUT
          value: '15'
        - name: DEFAULT_AUTHENTICATION_PLUGIN
          value: mysql_native_password
        envFrom:
        - secretRef:
            name: stock-env-vars-pxc
            optional: true
        image: percona/percona-xtradb-cluster:8.0.35-27.1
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
          initialDelaySeconds: 15
          periodSeconds: 30
          successThreshold: 1
          timeoutSeconds: 15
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
        image: percona/percona-xtradb-cluster-operator:1.14.0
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
      - hostPath:
          path: /srv/stock
        name: datadir
      - emptyDir: {}
        name: tmp
      - configMap:
          name: stock-pxc
          optional: true
        name: config
      - name: ssl-internal
        secret:
          optional: true
          secretName: stock-ssl-internal
      - name: ssl
        secret:
          optional: false
          secretName: stock-ssl
      - configMap:
          name: auto-stock-pxc
          optional: true
        name: auto-config
      - name: vault-keyring-secret
        secret:
          optional: true
          secretName: stock-vault
      - name: mysql-users-secret-file
        secret:
          optional: false
          secretName: internal-stock
      - name: mysql-init-file
        secret:
          optional: true
          secretName: stock-mysql-init
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: stock-pxc
  namespace: shop
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: pxc
      app.kubernetes.io/instance: stock
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: proxysql
    app.kubernetes.io/instance: stock
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: stock-proxysql
  namespace: shop
spec:
  ports:
  - name: mysql
    port: 3306
    targetPort: 3306
  - name: mysql-admin
    port: 33062
    targetPort: 33062
  selector:
    app.kubernetes.io/component: proxysql
    app.kubernetes.io/instance: stock
    app.kubernetes.io/name: percona-xtradb-cluster
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: proxysql
    app.kubernetes.io/instance: stock
    app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
    app.kubernetes.io/name: percona-xtradb-cluster
    app.kubernetes.io/part-of: percona-xtradb-cluster
  name: stock-proxysql-unready
  namespace: shop
spec:
  clusterIP: None
  ports:
  - name: mysql
    port: 3306
    targetPort: 3306
  - name: proxyadm
    port: 6032
    targetPort: 6032
  - name: mysql-admin
    port: 33062
    targetPort: 33062
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: proxysql
    app.kubernetes.io/instance: stock
    app.kubernetes.io/name: percona-xtradb-cluster
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: stock-proxysql
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: proxysql
      app.kubernetes.io/instance: stock
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
  serviceName: stock-proxysql-unready
  template:
    metadata:
      annotations:
        percona.com/configuration-hash: d41d8cd98f00b204e9800998ecf8427e
      labels:
        app.kubernetes.io/component: proxysql
        app.kubernetes.io/instance: stock
        app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
        app.kubernetes.io/name: percona-xtradb-cluster
        app.kubernetes.io/part-of: percona-xtradb-cluster
    spec:
      containers:
      - env:
        - name: PXC_SERVICE
          value: stock-pxc
        - name: OPERATOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: operator
              name: internal-stock
        - name: PROXY_ADMIN_USER
          value: proxyadmin
        - name: PROXY_ADMIN_PASSWORD
          valueFrom:
            secretKeyRef:
              key: proxyadmin
              name: internal-stock
        - name: MONITOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: monitor
              name: internal-stock
        envFrom:
        - secretRef:
            name: stock-env-vars-proxysql
            optional: true
        image: percona/percona-xtradb-cluster-operator:1.14.0-proxysql
        imagePullPolicy: Always
        name: proxysql
        ports:
        - containerPort: 3306
          name: mysql
        - containerPort: 6032
          name: proxyadm
        volumeMounts:
        - mountPath: /var/lib/proxysql
          name: proxydata
        - mountPath: /etc/proxysql/ssl
          name: ssl
        - mountPath: /etc/proxysql/ssl-internal
          name: ssl-internal
      - args:
        - /usr/bin/peer-list
        - -on-change=/usr/bin/add_pxc_nodes.sh
        - -service=$(PXC_SERVICE)
        env:
        - name: PXC_SERVICE
          value: stock-pxc
        - name: OPERATOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: operator
              name: internal-stock
        - name: PROXY_ADMIN_USER
          value: proxyadmin
        - name: PROXY_ADMIN_PASSWORD
          valueFrom:
            secretKeyRef:
              key: proxyadmin
              name: internal-stock
        - name: MONITOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: monitor
              name: internal-stock
        envFrom:
        - secretRef:
            name: stock-env-vars-proxysql
            optional: true
        image: percona/percona-xtradb-cluster-operator:1.14.0-proxysql
        imagePullPolicy: Always
        name: pxc-monit
      - args:
        - /usr/bin/peer-list
        - -on-change=/usr/bin/add_proxysql_nodes.sh
        - -service=$(PROXYSQL_SERVICE)
        env:
        - name: PROXYSQL_SERVICE
          value: stock-proxysql-unready
        - name: OPERATOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: operator
              name: internal-stock
        - name: PROXY_ADMIN_USER
          value: proxyadmin
        - name: PROXY_ADMIN_PASSWORD
          valueFrom:
            secretKeyRef:
              key: proxyadmin
              name: internal-stock
        - name: MONITOR_PASSWORD
          valueFrom:
            secretKeyRef:
              key: monitor
              name: internal-stock
        envFrom:
        - secretRef:
            name: stock-env-vars-proxysql
            optional: true
        image: percona/percona-xtradb-cluster-operator:1.14.0-proxysql
        imagePullPolicy: Always
        name: proxysql-monit
      initContainers:
      - command:
        - /pxc-init-entrypoint.sh
        image: percona/percona-xtradb-cluster-operator:1.14.0
        imagePullPolicy: Always
        name: pxc-init
        resources:
          limits:
            cpu: 50m
            memory: 50M
        volumeMounts:
        - mountPath: /var/lib/mysql
          name: bin
      securityContext:
        fsGroup: 1001
        supplementalGroups:
        - 1001
      serviceAccountName: default
      terminationGracePeriodSeconds: 30
      volumes:
      - emptyDir: {}
        name: proxydata
      - name: ssl-internal
        secret:
          optional: true
          secretName: stock-ssl-internal
      - name: ssl
        secret:
          optional: false
          secretName: stock-ssl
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
  name: stock-proxysql
  namespace: shop
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: proxysql
      app.kubernetes.io/instance: stock
      app.kubernetes.io/managed-by: percona-xtradb-cluster-operator
      app.kubernetes.io/name: percona-xtradb-cluster
      app.kubernetes.io/part-of: percona-xtradb-cluster
