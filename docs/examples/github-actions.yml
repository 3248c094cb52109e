# For a runner in the lab. The variable EDGECTX_IMAGE names the image that Dockerfile builds.
name: Context gate
on:
  push:
    tags: ["release-*"]
permissions:
  contents: read
concurrency: pi5
jobs:
  gate:
    runs-on: [self-hosted, linux]
    container: ${{ vars.EDGECTX_IMAGE }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - name: Gate
        env:
          PI5_PASSWORD: ${{ secrets.PI5_PASSWORD }}
        run: >-
          edgectx gate --board lab/pi5.toml --password-env PI5_PASSWORD --wait 10m
          --model hf:ORG/REPO/model-Q4_0.gguf --require 4k --max-ttft 60s
          --expect-firmware "$GITHUB_REF_NAME" --baseline lab/baseline.json
          --export out/baseline.json --junit out/gate.xml --html out/gate.html --markdown out/gate.md
      - name: Summary
        if: always()
        run: cat out/gate.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v5
        if: always()
        with:
          name: context-gate
          path: out
