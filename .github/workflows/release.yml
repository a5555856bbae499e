name: Release

on:
  workflow_dispatch:
    inputs:
      checkpoint:
        description: "Weights, as owner/name@revision. Empty takes the version's pinned weights."
        type: string
      same_weights:
        description: "Take the weights that main serves, as for a corrected card"
        type: boolean
      version:
        description: "X.Y.Z. Empty takes the recipe's."
        type: string
      repo:
        description: "owner/name. Empty takes the recipe's."
        type: string
      private:
        description: "Publish to a private repository only"
        type: boolean
      pull_request:
        description: "Propose the commit; run again after the merge"
        type: boolean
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
    # Holds any reviewers who must approve a run, and the secret HF_TOKEN if one is used.
    environment: release
    permissions:
      contents: read
      # For trusted publishing: the Hub trades this job's identity for a token to one repository.
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # Apart from the release, so that no package's installer is handed a token.
      - run: env -u ACTIONS_ID_TOKEN_REQUEST_TOKEN make .venv/installed
      # Inputs travel as environment variables, so neither the shell nor make reads them as code.
      - run: make release
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          # Without that secret, the release asks for an hour's token whenever it needs one.
          HF_OIDC_RESOURCE: ${{ !secrets.HF_TOKEN && (inputs.repo || 'Kurdzik/flisak-anon') || '' }}
          SAME_WEIGHTS: ${{ inputs.same_weights && '1' || '0' }}
          PRIVATE: ${{ inputs.private && '1' || '0' }}
          PULL_REQUEST: ${{ inputs.pull_request && '1' || '0' }}
          CHECKPOINT: ${{ inputs.checkpoint }}
          VERSION: ${{ inputs.version }}
          REPO: ${{ inputs.repo }}
          DRY_RUN: ${{ inputs.dry_run && '1' || '0' }}
          "YES": "1"
      # Commit these: finishing an interrupted release needs the same evaluation.
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: release-records
          path: |
            artifacts/**/evaluation.json
            artifacts/**/receipt*.json
            artifacts/**/run.json
            artifacts/**/README.md
