# Written by `make generate`: do not edit.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator
  namespace: pxc-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator
  namespace: pxc-operator
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - pxc-k8s-operator
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ''
  resources:
  - events
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator
  namespace: pxc-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: pxc-k8s-operator
subjects:
- kind: ServiceAccount
  name: pxc-k8s-operator
  namespace: pxc-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator-pxc-operator
rules:
- apiGroups:
  - pxc.percona.com
  resources:
  - perconaxtradbclusters
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - pxc.percona.com
  resources:
  - perconaxtradbclusters/status
  verbs:
  - update
  - patch
- apiGroups:
  - pxc.percona.com
  resources:
  - perconaxtradbclusterbackups
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - pxc.percona.com
  resources:
  - perconaxtradbclusterbackups/status
  verbs:
  - patch
- apiGroups:
  - pxc.percona.com
  resources:
  - perconaxtradbclusterrestores
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - pxc.percona.com
  resources:
  - perconaxtradbclusterrestores/status
  verbs:
  - patch
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
  - watch
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ''
  resources:
  - pods/exec
  verbs:
  - get
  - create
- apiGroups:
  - ''
  resources:
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - secrets
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
  - watch
- apiGroups:
  - ''
  resources:
  - configmaps
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
  - watch
- apiGroups:
  - ''
  resources:
  - services
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
  - watch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
  - watch
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
  - watch
- apiGroups:
  - ''
  resources:
  - serviceaccounts
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - roles
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - cert-manager.io
  resources:
  - issuers
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - cert-manager.io
  resources:
  - certificates
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - monitoring.coreos.com
  resources:
  - servicemonitors
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - monitoring.coreos.com
  resources:
  - podmonitors
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - monitoring.coreos.com
  resources:
  - prometheusrules
  verbs:
  - get
  - list
  - create
  - update
  - patch
  - delete
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - events
  verbs:
  - get
  - list
  - create
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - list
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
- apiGroups:
  - authorization.k8s.io
  resources:
  - localsubjectaccessreviews
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator-pxc-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: pxc-k8s-operator-pxc-operator
subjects:
- kind: ServiceAccount
  name: pxc-k8s-operator
  namespace: pxc-operator
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator-pxc-operator
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - pxc.percona.com
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - perconaxtradbclusters
      - perconaxtradbclusterbackups
      - perconaxtradbclusterrestores
  validations:
  - expression: '!has(object.metadata.annotations) || object.metadata.annotations.all(key, !key.startsWith(''ansible.sdk.operatorframework.io/'') || (oldObject != null && has(oldObject.metadata.annotations) && key in oldObject.metadata.annotations && oldObject.metadata.annotations[key] == object.metadata.annotations[key]))'
    message: remove the annotations ansible.sdk.operatorframework.io/*, which would steer the operator's runtime
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator-pxc-operator
spec:
  policyName: pxc-k8s-operator-pxc-operator
  validationActions:
  - Deny
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator
  namespace: pxc-operator
spec:
  ports:
  - name: metrics
    port: 8080
    targetPort: metrics
  selector:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: pxc-operator
    app.kubernetes.io/name: pxc-k8s-operator
  name: pxc-k8s-operator
  namespace: pxc-operator
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: pxc-operator
      app.kubernetes.io/name: pxc-k8s-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: pxc-operator
        app.kubernetes.io/name: pxc-k8s-operator
    spec:
      containers:
      - args:
        - --leader-elect
        - --leader-election-id=pxc-k8s-operator
        - --leader-elect-lease-duration=15s
        - --leader-elect-renew-deadline=10s
        - --max-concurrent-reconciles=2
        - --metrics-bind-address=:8080
        - --reconcile-period=0
        - --ansible-log-events=nothing
        - --ansible-verbosity=0
        env:
        - name: WATCH_NAMESPACE
        - name: PXC_VERSION_SERVICES
          value: https://check.percona.com
        - name: ANSIBLE_DEBUG_LOGS
          value: 'true'
        - name: ANSIBLE_NOCOLOR
          value: 'true'
        - name: ANSIBLE_HOME
          value: /tmp/ansible
        image: pxc-k8s/operator:0.2.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
          periodSeconds: 20
          timeoutSeconds: 10
        name: runtime
        ports:
        - containerPort: 8080
          name: metrics
        - containerPort: 6789
          name: health
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 5
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 100m
            memory: 384Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /tmp
          name: scratch
      - args:
        - --workers=2
        - --resync=600
        - --lease=pxc-k8s-operator
        command:
        - /tini
        - --
        - python3
        - -m
        - ansible_collections.pxc.k8s.plugins.module_utils._operator.watcher
        env:
        - name: WATCH_NAMESPACE
        - name: PXC_VERSION_SERVICES
          value: https://check.percona.com
        - name: MALLOC_ARENA_MAX
          value: '2'
        image: pxc-k8s/operator:0.2.0
        imagePullPolicy: IfNotPresent
        name: watcher
        resources:
          requests:
            cpu: 20m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /tmp
          name: scratch
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: pxc-k8s-operator
      terminationGracePeriodSeconds: 5
      volumes:
      - emptyDir: {}
        name: scratch
