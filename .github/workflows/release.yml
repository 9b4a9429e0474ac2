name: Release

on:
  push:
    tags: ["v*"]
  # A run by hand builds and tries everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  build:
    strategy:
      matrix: &platforms
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
          - { platform: win32-arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      # The plugins are built into the program, and must keep their line ends on Windows.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: |
          program=$(scripts/build-release)
          mkdir built
          cp "$program" built
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: built/*
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - uses: actions/download-artifact@v6
        with:
          path: built
      - run: |
          arguments=()
          for program in built/*/*; do
            arguments+=("$(basename "$(dirname "$program")")=$program")
          done
          scripts/package --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" "${arguments[@]}"
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: test -f "dist/otolith-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v5
        with:
          name: dist
          path: |
            dist
            !dist/plugins/claude-code

  try:
    needs: package
    strategy:
      fail-fast: false
      matrix: *platforms
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install with npm
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          npm install --global --offline ./dist/otolith-[0-9]*.tgz "$(find ./dist -name "otolith-$PLATFORM-*.tgz")"
          otolith demo
          otolith setup codex --yes
      - name: Install the archive
        if: runner.os != 'Windows'
        run: sh dist/install.sh dist && ~/.local/bin/otolith demo
      - name: Install the archive on Windows
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          ./dist/install.ps1 dist
          & "$env:LOCALAPPDATA\Programs\otolith\otolith.exe" demo

  release:
    if: github.event_name == 'push'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag \
            dist/SHA256SUMS dist/*.* dist/*/*.tgz

  npm:
    if: vars.PUBLISH_TO_NPM == 'true'
    needs: release
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Publish the platforms, then the package that names them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          tag=latest
          [[ $GITHUB_REF_NAME != *-* ]] || tag=next
          for tarball in ./dist/other-platforms/*.tgz ./dist/otolith-linux-*.tgz ./dist/otolith-[0-9]*.tgz; do
            npm publish --tag "$tag" "$tarball"
          done
