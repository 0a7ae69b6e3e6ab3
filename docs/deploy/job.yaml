# One run with a rank in each of four pods. See docs/launchers.md, which also says how to make the Secret.
apiVersion: v1
kind: Service
metadata:
  name: flopdeck
spec:
  clusterIP: None # headless, which gives each pod a name
  publishNotReadyAddresses: true
  selector:
    app: flopdeck
---
apiVersion: batch/v1
kind: Job
metadata:
  name: flopdeck
spec:
  completionMode: Indexed
  completions: 4 # this, parallelism and FLOPDECK_SIZE must be equal
  parallelism: 4
  backoffLimit: 0 # a rank cannot join a run that has begun
  template:
    metadata:
      labels:
        app: flopdeck
    spec:
      subdomain: flopdeck
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app: flopdeck
      containers:
        - name: flopdeck
          image: flopdeck # replace with the name under which your cluster finds it
          imagePullPolicy: IfNotPresent
          args: ["run", "hpcc", "--rendezvous", "flopdeck-0.flopdeck:4333"]
          env:
            - name: FLOPDECK_SIZE
              value: "4"
            - name: FLOPDECK_SECRET
              valueFrom:
                secretKeyRef:
                  name: flopdeck
                  key: secret
            - name: FLOPDECK_JOB
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
            - name: FLOPDECK_HOST
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          resources:
            limits:
              cpu: "2" # one computes; pod 0 also stores the run and serves NATS
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: ["ALL"]
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          emptyDir: {}
