spec:
  group: athena.services.k8s.aws
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1alpha1
      storage: true
      schema:
        openAPIV3Schema:
          properties:
            spec:
              type: object
              required: [name]
              properties:
                name:
                  type: string
                  x-kubernetes-validations: [{rule: self == oldSelf}]
                description: {type: string}
                color: {type: string}
                zone: {type: string}
                material: {type: string}
                origin: {type: string}
            status:
              type: object
              properties:
                widgetID: {type: string}
                ackResourceMetadata: {type: object, properties: {arn: {type: string}}}
