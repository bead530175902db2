# The base has a folder of its own, since an overlay can't lie inside its base.
# `bases` and `patchesStrategicMerge` are used throughout, so that old versions of kubectl render these files too.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases:
  - base
