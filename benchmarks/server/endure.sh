#!/usr/bin/env bash
# Keeps Jetty and H2 under a paced load, and samples the process each minute. It fails on an error, on
# books that do not balance, and if the last third's peak of memory or descriptors is a fifth over the middle third's.
# Usage: endure.sh JAVA [MINUTES]
set -euo pipefail
java=${1:?usage: endure.sh JAVA [MINUTES]} minutes=${2:-20}
source "$(dirname "$0")/server.sh"

start_server database "$java"
printf '%6s %10s %9s %9s %11s %11s %7s\n' minute requests/s 'median ms' 'p99 ms' 'resident MB' descriptors threads
for ((minute = 1; minute <= minutes; minute++)); do
	load 60 "${PAUSE_MILLISECONDS:-20}"
	sleep 1 # for the server to close wrk's connections
	descriptors=("/proc/$server/fd"/*)
	printf '%6d %10d %9.2f %9.2f %11d %11d %7d\n' $minute "$rate" "$median" "$p99" \
		$(($(status VmRSS) / 1024)) ${#descriptors[@]} "$(status Threads)" | tee -a "$work/samples"
done
curl --silent --show-error --fail-with-body --noproxy '*' "$url/audit"
awk -v minutes="$minutes" '
	{ third = int(($1 - 1) * 3 / minutes); for (i = 5; i <= 6; i++) if ($i > peak[third, i]) peak[third, i] = $i }
	END { if (peak[2, 5] > peak[1, 5] * 1.2 || peak[2, 6] > peak[1, 6] * 1.2) { print "the server is growing"; exit 1 } }' "$work/samples"
