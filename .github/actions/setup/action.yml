name: Set up
description: Installs Node, the npm packages and the pinned Kubernetes programs, and builds
inputs:
  node-version:
    description: By default the oldest that is supported
    default: '20.19'
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: ${{ inputs.node-version }}
        cache: npm
    - uses: mamba-org/setup-micromamba@v2
      with:
        micromamba-binary-path: ${{ runner.temp }}/micromamba/micromamba
        init-shell: none
    - shell: bash
      run: |
        echo "$RUNNER_TEMP/micromamba" >> "$GITHUB_PATH"
        echo "$PWD/.tools/bin" >> "$GITHUB_PATH"
    - shell: bash
      run: npm run setup
