# Or each apply would undo what KEDA has set.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: import-worker
spec:
  replicas: null
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: expression-worker
spec:
  replicas: null
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: load-service
spec:
  replicas: null
