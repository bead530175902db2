# Nothing reaches Varve's pods, and they reach nothing, but what is allowed below. Kafka and PostgreSQL are known by
# their ports alone, since the base can't know where they run.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: varve
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: varve}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {varve-monitor: "true"}
      ports:
        - {port: 8080}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53}
    - ports:
        - {port: 9092}
        - {port: 9093}
        - {port: 9094}
        - {port: 9096}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: model-service
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: model-service, app.kubernetes.io/part-of: varve}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {varve-client: "true"}
      ports:
        - {port: 8080}
  egress:
    - ports:
        - {port: 5432}
        - {port: 443} # the OIDC issuer
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: load-service
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: load-service, app.kubernetes.io/part-of: varve}
  policyTypes: [Egress]
  egress:
    - ports:
        - {port: 5432}
---
# A model names the hosts that the import worker connects to, so this is the policy to narrow to your sources.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: import-worker
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: import-worker, app.kubernetes.io/part-of: varve}
  policyTypes: [Egress]
  egress:
    - ports:
        - {port: 5432}
        - {port: 3306}
        - {port: 8081} # schema registries, as is the next
        - {port: 443}
