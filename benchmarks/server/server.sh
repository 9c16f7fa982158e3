# What compare.sh and endure.sh share. They need Debian's libjetty9-java, libh2-java, wrk and curl.
here=$(dirname "${BASH_SOURCE[0]}")
work=$(mktemp -d)
server=
trap 'stop_server; rm -rf "$work"' EXIT

classes=$work:/usr/share/java/h2.jar:/usr/share/java/servlet-api.jar
for part in server servlet security http io util util-ajax; do classes+=:/usr/share/java/jetty9-$part.jar; done
"$JAVA_HOME/bin/javac" -nowarn -proc:none -cp "$classes" -d "$work" "$here"/*.java

# start_server KIND JAVA... sets server to the process's id, and url.
start_server() {
	kind=$1
	shift
	rm -f "$work"/port "$work"/bank.*
	"$@" -Dorg.eclipse.jetty.util.log.class=org.eclipse.jetty.util.log.StdErrLog -Dorg.eclipse.jetty.LEVEL=WARN \
		-Dorg.eclipse.jetty.util.log.announce=false -cp "$classes" Main "$kind" "$work" &
	server=$!
	until [[ -s $work/port ]]; do
		kill -0 $server
		sleep 0.1
	done
	url=http://127.0.0.1:$(<"$work/port")
}

stop_server() {
	if [[ $server ]]; then
		kill $server && wait $server || true
		server=
	fi
}

# load SECONDS [PAUSE] sets rate, median, p99 and errors. Latencies are in milliseconds.
load() {
	wrk --threads 1 --connections "${CONNECTIONS:-32}" --duration "$1" --timeout 10 --script "$here/requests.lua" "$url" -- "$kind" "${@:2}" >"$work/wrk"
	read -r _ rate median p99 errors < <(grep ^result "$work/wrk")
	((rate > 0 && errors == 0)) || {
		cat "$work/wrk" >&2
		return 1
	}
}

# status FIELD prints a number from the server's status in /proc.
status() { awk -v field="$1:" '$1 == field { print $2 }' "/proc/$server/status"; }
