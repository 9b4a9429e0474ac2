#!/bin/sh
# Stands in for a later otolith.
case $1 in
  --version) echo 'otolith 99.0.0' ;;
  repeat) cat && printf '<%s>' "$@" && exit 7 ;;
  wait) trap 'kill -KILL $!; echo tidied; exit 5' TERM INT HUP; sleep 600 >/dev/null 2>&1 & echo ready; wait ;;
  die) kill -KILL $$ ;;
  *) echo "the next release ran: $*" ;;
esac
