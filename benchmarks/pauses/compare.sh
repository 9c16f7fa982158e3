#!/usr/bin/env bash
# Compares collector pauses, time and memory with HotSpot's G1.
# Usage: compare.sh CORTADO JDK [LIVE_MEGABYTES...]
# HEAP_MEGABYTES sets -Xmx, and REQUESTS the work for each account.
set -euo pipefail

if (($# < 2)); then
	echo "usage: $0 CORTADO JDK [LIVE_MEGABYTES...]" >&2
	exit 2
fi
cortado=$1 jdk=$2
shift 2
(($#)) || set -- 200 2000

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$jdk/bin/javac" -d "$work" "$(dirname "$0")/Main.java"

# Prints the count, median, 99th percentile, longest and total of the pauses that match.
summarise() {
	awk -v pattern="$1" '$0 ~ pattern { print $NF + 0 }' "$work/log" | sort -n | awk '
		{ ms[NR] = $1; total += $1 }
		END { printf "%5d %7.1f %7.1f %7.1f %7.0f", NR, ms[int((NR + 1) / 2)], ms[int((NR * 99 + 99) / 100)], ms[NR], total }'
}

measure() {
	local name=$1 live=$2
	shift 2
	command time -o "$work/time" -f '%e %M' "$@" -verbose:gc "-Xmx${HEAP_MEGABYTES:-$((live * 3 + 1000))}m" \
		"-Drequests=${REQUESTS:-24}" -cp "$work" Main "$live" >"$work/log"
	read -r seconds kilobytes <"$work/time"
	printf '%-8s %5d %7.1f %7d | %s | %s\n' "$name" "$live" "$seconds" $((kilobytes / 1024)) \
		"$(summarise 'Pause Young')" "$(summarise 'Pause (Full|Remark|Cleanup)')"
	grep '^checksum' "$work/log" >"$work/$name.result"
}

columns='count  median     p99     max   total'
printf '%30s | %-37s | %s\n' '' 'young pauses, ms' 'other pauses, ms'
printf '%-8s %5s %7s %7s | %s | %s\n' vm live seconds 'peak MB' "$columns" "$columns"
for live in "$@"; do
	measure G1 "$live" "$jdk/bin/java" -XX:+UseG1GC
	CORTADO_JDK=$jdk measure Cortado "$live" "$cortado"
	diff "$work/G1.result" "$work/Cortado.result"
done
