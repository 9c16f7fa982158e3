#!/bin/bash
# Times calls between Java and C on HotSpot and on Cortado. It needs gcc.
# Usage: compare.sh CORTADO JDK
set -euo pipefail

if (($# != 2)); then
	echo "usage: $0 CORTADO JDK" >&2
	exit 2
fi
cortado=$1 jdk=$2
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

"$jdk/bin/javac" -d "$work" "$here/Main.java"
gcc -O2 -shared -fPIC -I"$jdk/include" -I"$jdk/include/linux" -o "$work/libcalls.so" "$here/calls.c"
options=(--enable-native-access=ALL-UNNAMED -Djava.library.path="$work" -cp "$work" Main)
"$jdk/bin/java" "${options[@]}" >"$work/hotspot"
CORTADO_CACHE=off "$cortado" "${options[@]}" >"$work/cortado"

echo '| Call | HotSpot, ns | Cortado, ns | Ratio |'
echo '|---|--:|--:|--:|'
paste "$work/hotspot" "$work/cortado" | awk -F'\t' '{ printf "| %s | %s | %s | %.1f |\n", $1, $2, $4, $4 / $2 }'
