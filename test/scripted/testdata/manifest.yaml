apiVersion: athena.services.k8s.aws/v1alpha1
kind: Widget
metadata: {name: sample}
spec: {name: sample, description: first, color: red, zone: north, material: brass, origin: workshop}
