# Varve with one Kafka broker and one PostgreSQL of its own. They take passwords, but have no TLS and no replicas.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases:
  - ../base
  - ../database
resources:
  - kafka.yaml
  - postgres.yaml
patchesStrategicMerge:
  - one-replica.yaml
configMapGenerator:
  - name: varve
    behavior: replace
    literals:
      - KAFKA_BOOTSTRAP_SERVERS=kafka:9092
      - KAFKA_SECURITY_PROTOCOL=SASL_PLAINTEXT
      - KAFKA_SASL_MECHANISM=PLAIN
      - VARVE_KAFKA_USER=varve
      - VARVE_DATABASE_URL=jdbc:postgresql://postgres:5432/varve
  - name: kafka
    files:
      - kafka/server.properties
      - kafka/start
