#!/usr/bin/env bash
# Saturates each server with wrk, on HotSpot and on Cortado, and prints its speed once it is warm.
# Usage: compare.sh CORTADO [plain|database|jdk]...
set -euo pipefail
cortado=${1:?usage: compare.sh CORTADO [plain|database|jdk]...}
shift
(($#)) || set -- plain database jdk
source "$(dirname "$0")/server.sh"

measure() {
	start_server "$2" "$3"
	load "${WARM_SECONDS:-30}"
	load "${TIMED_SECONDS:-10}"
	printf '%-9s %-8s %10d %9.2f %9.2f %8d\n' "$2" "$1" "$rate" "$median" "$p99" $(($(status VmHWM) / 1024))
	stop_server
}

printf '%-9s %-8s %10s %9s %9s %8s\n' server vm requests/s 'median ms' 'p99 ms' 'peak MB'
for each in "$@"; do
	measure HotSpot "$each" "$JAVA_HOME/bin/java"
	measure Cortado "$each" "$cortado"
done
