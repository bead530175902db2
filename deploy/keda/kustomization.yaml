# The base, with the workers scaled by KEDA.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases:
  - ../base
resources:
  - scaling.yaml
patchesStrategicMerge:
  - no-replicas.yaml
