# The defects that every controller has from ACK's runtime. They apply beside any other list.
formatVersion: 1
defects:
  - title: an adopted resource that is not in AWS gets no status
    cause: >-
      Sync in the runtime's pkg/runtime/reconciler.go returns no resource with AdoptedResourceNotFound, and
      HandleReconcileError writes a status only if it has one. So the error reaches the log alone: a resource that is
      yet to be adopted has no conditions, and one that was adopted stays Synced.
    runtimes: {from: v0.58.0}
    specs:
      - {id: feature/adopt-missing-*, fails: unreported, cause: {}}
      - {id: feature/adopt-vanished-*, fails: falsely-synced, cause: {}}

  - title: a field that only an update can set is never applied if its drift is ignored from the start
    cause: >-
      The call that creates the resource does not take the field, so the controller leaves it to the first update. The runtime's
      applyIgnoredFields (pkg/runtime/ignore_field_drift.go) takes ignored fields out of every update, the first included.
    runtimes: {from: v0.62.0}
    specs:
      - {id: "*/applied", fails: not-applied, cause: {annotated: true, notInCreation: true, leaves: ["*"]}}

  - title: a resource is not adopted after AWS has refused its creation with a terminal error
    cause: >-
      The generated onError returns the runtime's Terminal error in the place of AWS's. So createResource in the runtime
      keeps the finalizer, and a resource that has one is never adopted: the controller calls the creation again.
    runtimes: {from: v0.58.0}
    specs:
      - {id: feature/adopt-after-refusal-*, fails: not-adopted, cause: {calls: ["*"]}}
