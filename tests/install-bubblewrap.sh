#!/bin/sh
# The sandbox's tests use the real bubblewrap. macOS has a sandbox of its own.
set -eu
[ "$(uname)" = Linux ] || exit 0
command -v bwrap >/dev/null && exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends bubblewrap >/dev/null
else
    echo "The tests need bubblewrap. Install it with your package manager: sudo apt-get install bubblewrap" >&2
    exit 1
fi
