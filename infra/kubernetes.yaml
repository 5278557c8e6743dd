# One run on Spark on Kubernetes: this Job's pod is the driver, and it starts the executors' pods.
# Push the image of cpu.Dockerfile, put its name in both places below, and put posts.csv on the volume.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: hubbub-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hubbub
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hubbub
rules:
  - apiGroups: [""]
    resources: [pods, configmaps, services, persistentvolumeclaims]
    verbs: [create, get, list, watch, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hubbub
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: hubbub}
subjects:
  - {kind: ServiceAccount, name: hubbub}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: hubbub
spec:
  # A retry reuses the vectors that the failed attempt stored.
  backoffLimit: 2
  template:
    spec:
      serviceAccountName: hubbub
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, runAsUser: 185, fsGroup: 185}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: hubbub-data}
      containers:
        - name: driver
          image: hubbub:0.1.0
          resources:
            requests: {cpu: "1", memory: 6Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          command:
            - /opt/spark/bin/spark-submit
            - --master=k8s://https://kubernetes.default.svc
            - --driver-memory=3g
            - --conf=spark.authenticate=true
            - --conf=spark.driver.host=$(POD_IP)
            - --conf=spark.kubernetes.driver.pod.name=$(POD_NAME)
            - --conf=spark.kubernetes.namespace=$(POD_NAMESPACE)
            - --conf=spark.kubernetes.container.image=hubbub:0.1.0
            - --conf=spark.kubernetes.executor.volumes.persistentVolumeClaim.data.options.claimName=hubbub-data
            - --conf=spark.kubernetes.executor.volumes.persistentVolumeClaim.data.mount.path=/data
            - --conf=spark.executor.instances=2
            - --conf=spark.executor.cores=4
            - --conf=spark.executor.memory=4g
            - --conf=spark.executor.memoryOverhead=6g
            - /opt/hubbub/jobs/run.py
            - /data/posts.csv
            - --out=/data/brief
