# The scripts, named in the order in which PostgreSQL's image is to run them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: postgres-init
    files:
      - 1-roles.sql=roles.sql
      - 2-passwords.sql=passwords.sql
