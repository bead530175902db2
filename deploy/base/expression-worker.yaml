apiVersion: apps/v1
kind: Deployment
metadata:
  name: expression-worker
  labels: {app.kubernetes.io/name: expression-worker, app.kubernetes.io/part-of: varve}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: expression-worker, app.kubernetes.io/part-of: varve}
  template:
    metadata:
      labels: {app.kubernetes.io/name: expression-worker, app.kubernetes.io/part-of: varve}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080", prometheus.io/path: /q/metrics}
    spec:
      automountServiceAccountToken: false
      # A Service named kafka would add variables that read as Kafka's settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: expression-worker, app.kubernetes.io/part-of: varve}
      containers:
        - name: expression-worker
          image: varve/expression-worker:0.1.0
          envFrom:
            - configMapRef: {name: varve}
          env:
            - name: VARVE_KAFKA_PASSWORD
              valueFrom:
                secretKeyRef: {name: varve, key: KAFKA_PASSWORD}
            - name: KAFKA_SSL_TRUSTSTORE_CERTIFICATES
              valueFrom:
                configMapKeyRef: {name: varve-authorities, key: kafka.crt, optional: true}
          ports:
            - {name: http, containerPort: 8080}
          # The port opens once the servers have answered.
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            timeoutSeconds: 10
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: expression-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: expression-worker, app.kubernetes.io/part-of: varve}
