# Needs the ConfigMap of flink-deployment.yaml, and a Secret tidemark-token with the key token.
apiVersion: apps/v1
kind: Deployment
metadata: {name: tidemark-serve, namespace: tidemark}
spec:
  replicas: 2
  selector: {matchLabels: {app: tidemark-serve}}
  template:
    metadata: {labels: {app: tidemark-serve}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 9999, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: serve
          image: tidemark:local
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          command: [/opt/tidemark/scripts/tidemark, serve, --host, 0.0.0.0, --config, /etc/tidemark/tidemark.yaml]
          env:
            - {name: JAVA_OPTS, value: -Xmx512m}
            - name: TIDEMARK_TOKEN
              valueFrom: {secretKeyRef: {name: tidemark-token, key: token}}
          ports: [{name: http, containerPort: 8480}]
          readinessProbe: {httpGet: {path: /health, port: http}}
          livenessProbe: {tcpSocket: {port: http}, initialDelaySeconds: 30}
          resources: {requests: {cpu: 200m, memory: 768Mi}, limits: {memory: 768Mi}}
          volumeMounts: [{name: settings, mountPath: /etc/tidemark}]
      volumes: [{name: settings, configMap: {name: tidemark}}]
---
apiVersion: v1
kind: Service
metadata: {name: tidemark-serve, namespace: tidemark}
spec:
  selector: {app: tidemark-serve}
  ports: [{name: http, port: 8480, targetPort: http}]
