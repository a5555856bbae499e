name: Release

on:
  workflow_dispatch:
    inputs:
      checkpoint:
        description: "Weights, as owner/name@revision. Empty takes the version's pinned weights."
        type: string
      version:
        description: "X.Y.Z. Empty takes the recipe's."
        type: string
      repo:
        description: "owner/name. Empty takes the recipe's."
        type: string
      dry_run:
        description: "Stop before the upload"
        type: boolean
        default: true

permissions:
  contents: read

# A second release waits for the first, which is never cut short.
concurrency:
  group: release
  cancel-in-progress: false

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    # Holds the secret HF_TOKEN, and any reviewers who must approve a run.
    environment: release
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # Apart from the release, so that no package's installer sees the token.
      - run: make .venv/installed
      # Inputs travel as environment variables, so neither the shell nor make reads them as code.
      - run: make release
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          CHECKPOINT: ${{ inputs.checkpoint }}
          VERSION: ${{ inputs.version }}
          REPO: ${{ inputs.repo }}
          DRY_RUN: ${{ inputs.dry_run && '1' || '0' }}
          "YES": "1"
      # Commit these: finishing an interrupted release needs the same evaluation.
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: release-records
          path: |
            artifacts/**/evaluation.json
            artifacts/**/receipt*.json
            artifacts/**/run.json
            artifacts/**/README.md
