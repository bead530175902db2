# A worker acknowledges a message when its work is done, so a group's lag is the work that runs or waits.
# Each of these topics has six partitions, and a seventh replica would get none.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: varve-kafka
spec:
  env:
    - {parameter: username, name: VARVE_KAFKA_USER}
    - {parameter: password, name: VARVE_KAFKA_PASSWORD}
    - {parameter: ca, name: KAFKA_SSL_TRUSTSTORE_CERTIFICATES}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: import-worker
spec:
  scaleTargetRef: {name: import-worker}
  minReplicaCount: 2
  maxReplicaCount: 6
  triggers:
    # A worker reads four files at a time. An entity's jobs run in turn, so only other partitions can use a replica.
    - type: kafka
      authenticationRef: {name: varve-kafka}
      metadata:
        bootstrapServersFromEnv: KAFKA_BOOTSTRAP_SERVERS
        sasl: scram_sha512
        tls: enable
        topic: varve.jobs
        consumerGroup: varve-import-jobs
        offsetResetPolicy: earliest
        lagThreshold: "4"
        limitToPartitionsWithLag: "true"
    # Streams keep their offsets in the database, so no group shows their lag. No replica helps one that is halted.
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: >-
          sum(max by (entity, import) (varve_stream_lag_events)
              and max by (entity, import) (varve_stream_state{state="running"}) == 1)
        threshold: "500000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: expression-worker
spec:
  scaleTargetRef: {name: expression-worker}
  minReplicaCount: 2
  maxReplicaCount: 6
  triggers:
    # A worker evaluates four requests at a time, and each holds up an import until it is answered.
    - type: kafka
      authenticationRef: {name: varve-kafka}
      metadata:
        bootstrapServersFromEnv: KAFKA_BOOTSTRAP_SERVERS
        sasl: scram_sha512
        tls: enable
        topic: varve.expression-requests
        consumerGroup: varve-expression-workers
        offsetResetPolicy: earliest
        lagThreshold: "4"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: load-service
spec:
  scaleTargetRef: {name: load-service}
  minReplicaCount: 2
  maxReplicaCount: 6
  triggers:
    # Batches that are staged and not loaded. One entity is loaded by one replica, however far behind it is.
    - type: kafka
      authenticationRef: {name: varve-kafka}
      metadata:
        bootstrapServersFromEnv: KAFKA_BOOTSTRAP_SERVERS
        sasl: scram_sha512
        tls: enable
        topic: varve.staged
        consumerGroup: varve-load
        offsetResetPolicy: earliest
        lagThreshold: "20"
        limitToPartitionsWithLag: "true"
