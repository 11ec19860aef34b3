#!/bin/sh
# Run a kefu command. A new database is first set up empty, since it would otherwise get the demo shop.
set -eu
kefu init --empty >/dev/null
exec kefu "$@"
