# Needs the ConfigMap of flink-deployment.yaml, and its input topic. Set the address of your Prometheus.
apiVersion: apps/v1
kind: Deployment
metadata: {name: tidemark-collect, namespace: tidemark}
spec:
  # A second one would take over from the first.
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: tidemark-collect}}
  template:
    metadata: {labels: {app: tidemark-collect}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 9999, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: collect
          image: tidemark:local
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          command: [/opt/tidemark/scripts/tidemark, collect, --config, /etc/tidemark/tidemark.yaml]
          args: [--prometheus, "http://prometheus.monitoring.svc:9090"]
          env: [{name: JAVA_OPTS, value: -Xmx512m}]
          resources: {requests: {cpu: 100m, memory: 768Mi}, limits: {memory: 768Mi}}
          volumeMounts: [{name: settings, mountPath: /etc/tidemark}]
      volumes: [{name: settings, configMap: {name: tidemark}}]
