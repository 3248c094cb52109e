# BOARD_KEY is a CI/CD variable of type File. The image is the one that Dockerfile builds.
context-gate:
  image: $CI_REGISTRY_IMAGE/edgectx
  tags: [lab]
  resource_group: pi5
  script:
    - >-
      edgectx gate --board lab/pi5.toml --identity "$BOARD_KEY" --wait 10m
      --model hf:ORG/REPO/model-Q4_0.gguf --require 4k --max-ttft 60s
      --expect-firmware "$CI_COMMIT_TAG" --baseline lab/baseline.json
      --export out/baseline.json --junit out/gate.xml --html out/gate.html
  rules:
    - if: $CI_COMMIT_TAG
  # Exit 3 is "could not measure", which a second try may mend. Exit 1 is an answer.
  retry:
    max: 1
    exit_codes: 3
  artifacts:
    when: always
    paths: [out]
    reports:
      junit: out/gate.xml
