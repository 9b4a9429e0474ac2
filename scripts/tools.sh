# shellcheck shell=bash
# Finds the programs that the tests need, and installs the missing ones.

PATH=$PATH:/usr/sbin
tools=${XDG_CACHE_HOME:-$HOME/.cache}/otolith-test

need_system_programs() {
  need_programs age:age "${CHROMIUM:-chromium}":chromium ip:iproute2 prlimit:util-linux \
    shellcheck:shellcheck strace:strace unzip:unzip zip:zip
}

# Each argument is PROGRAM:PACKAGE or /FILE:PACKAGE, by Debian's names.
need_programs() {
  local pair missing=() as_root=()
  for pair; do
    command -v "${pair%:*}" >/dev/null || [[ $pair == /* && -e ${pair%:*} ]] || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "error: the tests need these packages: ${missing[*]}. Install them and run this again." >&2
    exit 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update --quiet
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet \
    --no-install-recommends "${missing[@]}"
}

# The versions that OpenClaw runs on.
need_node() {
  local fits='const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit((major === 24 && minor >= 16) || major * 100 + minor >= 2601 ? 0 : 1)'
  node --eval "$fits" 2>/dev/null && command -v npm >/dev/null && return
  if [[ ! -x $tools/node/bin/node ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "error: the OpenClaw tests need Node.js 24.16 or later, with npm." \
        "Install it from https://nodejs.org, or install micromamba and they will fetch it." >&2
      exit 1
    fi
    micromamba create --yes --quiet --prefix "$tools/node" --channel conda-forge 'nodejs>=24.16,<25'
  fi
  PATH=$tools/node/bin:$PATH
}

# OpenClaw is large, so all checkouts share one copy, through a link.
need_packages() {
  local folder=$tools/packages lock=tests/openclaw/package-lock.json
  if ! cmp -s "$lock" "$folder/installed.json"; then
    mkdir -p "$folder"
    rm -f "$folder/installed.json"
    cp tests/openclaw/package.json "$lock" "$folder"
    (cd "$folder" && npm ci --no-audit --no-fund)
    cp "$lock" "$folder/installed.json"
  fi
  ln -sfn "$folder/node_modules" node_modules
}

need_binary() {
  [[ -z ${OTOLITH_BINARY:-} ]] || return 0
  # As the tests build it: a plain build has other features, and would compile half of the crates again.
  cargo test --locked --no-run --test cli
  export OTOLITH_BINARY=${CARGO_TARGET_DIR:-$PWD/target}/debug/otolith
}

need_python_linters() {
  [[ -x $tools/python/bin/mypy ]] || {
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet mypy==2.5.0 ruff==0.17.8
  }
  PATH=$PATH:$tools/python/bin
}
