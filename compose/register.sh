#!/bin/sh
# Registers both connectors with the worker at $1. The official one is refused until MongoDB answers.
set -eu
for name in catalog changes; do
  tries=0
  until wget -q -O /dev/null "$1/connectors/shardwatch.default.$name" 2>/dev/null ||
    wget -q -O /dev/null --header 'Content-Type: application/json' \
      --post-data "$(cat "$(dirname "$0")/connectors/$name.json")" "$1/connectors"; do
    tries=$((tries + 1))
    if [ $tries = 40 ]; then
      echo "Connect keeps refusing the $name connector; check MONGODB_URI and the connect log" >&2
      exit 1
    fi
    sleep 3
  done
done
