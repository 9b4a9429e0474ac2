#!/bin/sh
# Installs otolith on Linux or macOS, once its archive has matched its checksum.
#
#   sh install.sh [FOLDER or URL with SHA256SUMS and the archives]
#
# The program goes to ~/.local/bin, or to OTOLITH_INSTALL_DIR.
set -eu

released_at=''

fail() {
  echo "error: $1" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    *) fail "this script is for Linux and macOS; on Windows, run install.ps1" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$system-x64" ;;
    aarch64 | arm64) echo "$system-arm64" ;;
    *) fail "there is no archive for $(uname -m); build otolith with cargo" ;;
  esac
}

# Whoever could change an archive on its way could change the checksums too.
check_source() {
  case $source in
    https://*) ;;
    *://*)
      printf '%s\n' "$source" | grep -Eq '^http://(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?(/|$)' ||
        fail "$source is neither a folder, an https:// address nor one on this machine"
      ;;
  esac
}

fetch() {
  case $source in
    *://*)
      if has curl; then
        curl --fail --silent --show-error --globoff --location --proto-redir =https \
          --output "$work/$1" "$source/$1"
      elif has wget; then
        wget -q -O "$work/$1" "$source/$1"
      else
        fail "downloading needs curl or wget"
      fi
      ;;
    *) cp -- "$source/$1" "$work/$1" ;;
  esac || fail "can't get $1 from $source"
}

checksum() {
  if has sha256sum; then
    sha256sum
  elif has shasum; then
    shasum -a 256
  else
    fail "checking the archive needs sha256sum or shasum"
  fi
}

main() {
  case ${1:-} in
    -*) fail "usage: sh install.sh [FOLDER or URL]; OTOLITH_INSTALL_DIR says where the program goes" ;;
  esac
  source=${1:-${released_at:-$(dirname "$0")}}
  source=${source%/}
  folder=${OTOLITH_INSTALL_DIR:-$HOME/.local/bin}
  platform=$(platform)
  check_source
  work=$(mktemp -d)
  incoming=$folder/.otolith.$$
  trap 'rm -rf "$work" "$incoming"' EXIT
  trap 'exit 1' HUP INT TERM

  fetch SHA256SUMS
  line=$(tr -d '\r' <"$work/SHA256SUMS" |
    grep -E "^[0-9a-f]{64} [ *]otolith-[0-9A-Za-z.-]+-$platform\.tar\.gz\$" | tail -n 1)
  [ -n "$line" ] || fail "$source has no archive for $platform"
  archive=${line##*[ *]}
  fetch "$archive"
  found=$(checksum <"$work/$archive")
  [ "${found%% *}" = "${line%% *}" ] || fail "$archive doesn't match its checksum, so nothing was installed"

  tar -xzf "$work/$archive" -C "$work"
  mkdir -p "$folder"
  cp "$work/${archive%.tar.gz}/otolith" "$incoming"
  chmod 755 "$incoming"
  version=$("$incoming" --version) || fail "the program doesn't run here, so nothing was installed"
  # A rename leaves a running server its old file, and gives the next hook a whole new one.
  mv -f "$incoming" "$folder/otolith"

  echo "Installed $version as $folder/otolith."
  case :$PATH: in
    *:"$folder":*) echo "Next, run: otolith setup" ;;
    *) echo "Add $folder to your PATH, then run: otolith setup" ;;
  esac
}

# Last, so that a download of this script that was cut short does nothing.
main "$@"
