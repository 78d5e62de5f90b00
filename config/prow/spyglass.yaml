# For Prow's config.yaml. ACK's Prow has the first two lenses already; the others match only the tester's files.
deck:
  spyglass:
    lenses:
      - lens: {name: metadata}
        required_files: ['^(started|finished)\.json$']
      - lens: {name: buildlog}
        required_files: ['^build-log\.txt$']
        optional_files: ['^artifacts/controller_logs']
      - lens: {name: junit}
        required_files: ['^artifacts/junit_ackdrift\.xml$']
      - lens: {name: html}
        required_files: ['^artifacts/report\.html$']
