# Jobs for ACK's Prow. docs/prow.md says how to install them. The image is a placeholder.
#
# Prow's timeout holds the set-up, the sweep, the tester's --timeout and its longest teardown.
# The grace period holds that teardown alone, for a job that is aborted.
# Every job names a service account, since Prow's sidecar uploads the artifacts with it.
# The node image is the release that ACK's own kind jobs use (k8s_version in its prow/jobs/test_config.yaml).
presubmits:
  aws-controllers-k8s/elbv2-controller:
    - name: elbv2-drift
      always_run: true
      path_alias: github.com/aws-controllers-k8s/elbv2-controller
      cluster: build
      decorate: true
      decoration_config:
        timeout: 50m
        grace_period: 20m
      labels:
        preset-dind-enabled: "true"
        preset-kind-volume-mounts: "true"
      spec:
        serviceAccountName: pre-submit-service-account
        containers:
          - image: placeholder.invalid/ackdrift:REPLACE-ME
            command: [ackdrift-entrypoint]
            args:
              - --
              - kubetest2-tester-ackdrift
              - --cluster=kind
              - --kind-config=/etc/ackdrift/kind.yaml
              - --node-image=kindest/node:v1.30.0
              - --controller=.
              - --timeout=30m
            env:
              - {name: FEATURE_GATES, value: ResourceAdoption=true}
            securityContext:
              privileged: true
            resources:
              requests: {cpu: "4", memory: 8Gi}
              limits: {cpu: "4", memory: 8Gi}

    - name: elbv2-drift-account
      always_run: false
      optional: true
      # Each run takes one of the region's five VPCs, and up to 14 of its 50 load balancers.
      max_concurrency: 2
      path_alias: github.com/aws-controllers-k8s/elbv2-controller
      cluster: build
      decorate: true
      decoration_config:
        timeout: 2h
        grace_period: 20m
      labels:
        preset-dind-enabled: "true"
        preset-kind-volume-mounts: "true"
      spec:
        serviceAccountName: pre-submit-service-account
        containers:
          - image: placeholder.invalid/ackdrift:REPLACE-ME
            command: [ackdrift-entrypoint]
            args:
              - --role-parameter=/ack/prow/service_team_role/elbv2
              # Older than this job can get, so that no sweep takes from a run that is alive.
              - --sweep=--sweep-min-age=3h --timeout=10m
              - --
              - kubetest2-tester-ackdrift
              - --cluster=kind
              - --kind-config=/etc/ackdrift/kind.yaml
              - --node-image=kindest/node:v1.30.0
              - --controller=.
              - --aws=account
              - --timeout=90m
            env:
              - {name: FEATURE_GATES, value: ResourceAdoption=true}
              - {name: AWS_REGION, value: us-west-2}
              - {name: AWS_DEFAULT_REGION, value: us-west-2}
            securityContext:
              privileged: true
            resources:
              requests: {cpu: "4", memory: 8Gi}
              limits: {cpu: "4", memory: 8Gi}

  # A controller with no emulator runs on moto, which the image has. For another, change the three names.
  aws-controllers-k8s/iam-controller:
    - name: iam-drift
      always_run: true
      path_alias: github.com/aws-controllers-k8s/iam-controller
      cluster: build
      decorate: true
      decoration_config:
        timeout: 50m
        grace_period: 20m
      labels:
        preset-dind-enabled: "true"
        preset-kind-volume-mounts: "true"
      spec:
        serviceAccountName: pre-submit-service-account
        containers:
          - image: placeholder.invalid/ackdrift:REPLACE-ME
            command: [ackdrift-entrypoint]
            args:
              - --
              - kubetest2-tester-ackdrift
              - --cluster=kind
              - --kind-config=/etc/ackdrift/kind.yaml
              - --node-image=kindest/node:v1.30.0
              - --controller=.
              - --timeout=30m
            env:
              - {name: FEATURE_GATES, value: ResourceAdoption=true}
            securityContext:
              privileged: true
            resources:
              requests: {cpu: "4", memory: 8Gi}
              limits: {cpu: "4", memory: 8Gi}

  aws-controllers-k8s/runtime:
    - name: runtime-elbv2-drift
      run_if_changed: ^(apis/|pkg/|go\.mod$|go\.sum$)
      path_alias: github.com/aws-controllers-k8s/runtime
      cluster: build
      decorate: true
      decoration_config:
        timeout: 50m
        grace_period: 20m
      labels:
        preset-dind-enabled: "true"
        preset-kind-volume-mounts: "true"
      extra_refs:
        - org: aws-controllers-k8s
          repo: elbv2-controller
          base_ref: main
          path_alias: github.com/aws-controllers-k8s/elbv2-controller
      spec:
        serviceAccountName: pre-submit-service-account
        containers:
          - image: placeholder.invalid/ackdrift:REPLACE-ME
            command: [ackdrift-entrypoint]
            args:
              - --
              - kubetest2-tester-ackdrift
              - --cluster=kind
              - --kind-config=/etc/ackdrift/kind.yaml
              - --node-image=kindest/node:v1.30.0
              - --controller=../elbv2-controller
              - --runtime=.
              - --timeout=30m
            env:
              - {name: FEATURE_GATES, value: ResourceAdoption=true}
            securityContext:
              privileged: true
            resources:
              requests: {cpu: "4", memory: 8Gi}
              limits: {cpu: "4", memory: 8Gi}

    - name: runtime-iam-drift
      run_if_changed: ^(apis/|pkg/|go\.mod$|go\.sum$)
      path_alias: github.com/aws-controllers-k8s/runtime
      cluster: build
      decorate: true
      decoration_config:
        timeout: 50m
        grace_period: 20m
      labels:
        preset-dind-enabled: "true"
        preset-kind-volume-mounts: "true"
      extra_refs:
        - org: aws-controllers-k8s
          repo: iam-controller
          base_ref: main
          path_alias: github.com/aws-controllers-k8s/iam-controller
      spec:
        serviceAccountName: pre-submit-service-account
        containers:
          - image: placeholder.invalid/ackdrift:REPLACE-ME
            command: [ackdrift-entrypoint]
            args:
              - --
              - kubetest2-tester-ackdrift
              - --cluster=kind
              - --kind-config=/etc/ackdrift/kind.yaml
              - --node-image=kindest/node:v1.30.0
              - --controller=../iam-controller
              - --runtime=.
              - --timeout=30m
            env:
              - {name: FEATURE_GATES, value: ResourceAdoption=true}
            securityContext:
              privileged: true
            resources:
              requests: {cpu: "4", memory: 8Gi}
              limits: {cpu: "4", memory: 8Gi}

periodics:
  # ACK keeps its build cluster for presubmits, so this one names no cluster.
  - name: elbv2-drift-periodic
    interval: 24h
    decorate: true
    decoration_config:
      timeout: 50m
      grace_period: 20m
    labels:
      preset-dind-enabled: "true"
      preset-kind-volume-mounts: "true"
    extra_refs:
      - org: aws-controllers-k8s
        repo: elbv2-controller
        base_ref: main
        path_alias: github.com/aws-controllers-k8s/elbv2-controller
        workdir: true
    spec:
      serviceAccountName: periodic-service-account
      containers:
        - image: placeholder.invalid/ackdrift:REPLACE-ME
          command: [ackdrift-entrypoint]
          args:
            - --
            - kubetest2-tester-ackdrift
            - --cluster=kind
            - --kind-config=/etc/ackdrift/kind.yaml
            - --node-image=kindest/node:v1.30.0
            - --controller=.
            - --timeout=30m
          env:
            - {name: FEATURE_GATES, value: ResourceAdoption=true}
          securityContext:
            privileged: true
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {cpu: "4", memory: 8Gi}
