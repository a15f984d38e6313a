# It states no replicas, so that applying it again does not undo the autoscaler or `kubectl scale`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: termstream-vectorize
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: vectorize }
  template:
    metadata:
      labels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: vectorize }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      automountServiceAccountToken: false
      # A Service's variables would start with TERMSTREAM_, like settings.
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: vectorize
          image: termstream
          args: [worker, vectorize]
          envFrom:
            - configMapRef: { name: termstream }
            - secretRef: { name: termstream }
          ports: [{ name: http, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
# Further replicas are standbys. For more throughput, copy this with --shards and a different --shard each.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: termstream-similarity
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: similarity }
  template:
    metadata:
      labels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: similarity }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      automountServiceAccountToken: false
      # A Service's variables would start with TERMSTREAM_, like settings.
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: similarity
          image: termstream
          args: [worker, similarity]
          envFrom:
            - configMapRef: { name: termstream }
            - secretRef: { name: termstream }
          ports: [{ name: http, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
# Further replicas are standbys.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: termstream-storylines
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: storylines }
  template:
    metadata:
      labels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: storylines }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      automountServiceAccountToken: false
      # A Service's variables would start with TERMSTREAM_, like settings.
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: storylines
          image: termstream
          args: [worker, storylines]
          envFrom:
            - configMapRef: { name: termstream }
            - secretRef: { name: termstream }
          ports: [{ name: http, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
# Further replicas are standbys.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: termstream-trends
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: trends }
  template:
    metadata:
      labels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: trends }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      automountServiceAccountToken: false
      # A Service's variables would start with TERMSTREAM_, like settings.
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: trends
          image: termstream
          args: [worker, trends]
          envFrom:
            - configMapRef: { name: termstream }
            - secretRef: { name: termstream }
          ports: [{ name: http, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
# Further replicas are standbys.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: termstream-alerts
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: alerts }
  template:
    metadata:
      labels: { app.kubernetes.io/name: termstream, app.kubernetes.io/component: alerts }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      automountServiceAccountToken: false
      # A Service's variables would start with TERMSTREAM_, like settings.
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: alerts
          image: termstream
          args: [worker, alerts]
          envFrom:
            - configMapRef: { name: termstream }
            - secretRef: { name: termstream }
          ports: [{ name: http, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
