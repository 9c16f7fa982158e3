#!/bin/bash
# Times each kernel at its peak on HotSpot and on Cortado. Usage: compare.sh CORTADO [PATTERN]
set -euo pipefail
build=$(mktemp -d)
trap 'rm -r "$build"' EXIT
"$JAVA_HOME/bin/javac" -d "$build" "$(dirname "$0")"/*.java
"$JAVA_HOME/bin/keytool" -genkeypair -keyalg EC -dname CN=localhost -keystore "$build/keys.p12" -storepass benchmark 2>/dev/null
run=(-cp "$build" "-Dscratch=$build" "-Dmilliseconds=${MILLISECONDS:-3000}" Main)
for kernel in $("$JAVA_HOME/bin/java" -cp "$build" Main | grep -E "${2:-.}"); do
	echo "$kernel $("$JAVA_HOME/bin/java" "${run[@]}" "$kernel") $(CORTADO_CACHE=off $1 "${run[@]}" "$kernel")"
done | awk '
	$2 "" != $4 "" { print $1, "gives", $4, "in place of", $2; wrong = 1; next }
	{ printf "%-32s %8d µs %8d µs %6.2fx\n", $1, $3, $5, $3 / $5; sum += log($3 / $5); count++ }
	END { printf "geometric mean %.2fx\n", exp(sum / count); exit wrong }'
