package endurance

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

// limited returns a command that sets a limit. Root has none on processes, so it becomes a user
// who has no others. Anyone else's are counted afresh in a user namespace.
func limited(limit string) []string {
	switch user := strconv.Itoa(40_000 + os.Getpid()%20_000); {
	case !strings.HasPrefix(limit, "nproc"):
		return []string{"prlimit", "--" + limit}
	case os.Getuid() == 0:
		const readsAll = "+dac_override" // a JDK that was fetched is in root's home
		return []string{
			"setpriv", "--clear-groups", "--reuid", user, "--regid", user, "--inh-caps", readsAll, "--ambient-caps", readsAll,
			"--securebits", "+no_setuid_fixup", // or access(2) would ignore the capability
			"prlimit", "--" + limit,
		}
	}
	return []string{"unshare", "--map-current-user", "--pid", "--fork", "--mount-proc", "prlimit", "--" + limit}
}

func TestAProgramOutlivesItsLimits(t *testing.T) {
	const wrote, refused, full = "wrote 819200\n", "IOException\n", "OutOfMemoryError\n"
	for _, c := range []struct{ method, limit, want string }{
		{"virtualThreads", "nproc=16", wrote},
		{"clocks", "nproc=16", wrote},
		{"processes", "nproc=24", refused + wrote},
		{"descriptors", "nofile=40", strings.Repeat(refused, 4) + "read 7\n" + refused + wrote},
		{"stacks", "as=6000000000", full + wrote},
		{"mappings", "as=6000000000", refused + refused + "name 199999\n"},
		{"deflaters", "as=6000000000", full},
	} {
		t.Run(c.method, func(t *testing.T) {
			// With more processors, threads would take more of the limits, and leave the program none.
			before := append([]string{"env", "GOMAXPROCS=2"}, limited(c.limit)...)
			if got := run(t, "off", before, "-Xmx64m", "Exhaust", c.method); got.Code != 0 || got.Stdout != c.want {
				t.Errorf("want %q, got %q and exit code %d\n%.2000s", c.want, got.Stdout, got.Code, got.Stderr)
			}
		})
	}
}

func TestAStartBelowALimitNamesIt(t *testing.T) {
	for limit, want := range map[string]string{"nproc=8": "ulimit -u", "nofile=6": "ulimit -n", "as=3000000000": "ulimit -v"} {
		got := run(t, "off", append([]string{"env", "GOMAXPROCS=2"}, limited(limit)...), "Exhaust", "hello")
		if got.Code != 1 || strings.Count(got.Stderr, "\n") != 1 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s: exit code %d\n%.2000s", limit, got.Code, got.Stderr)
		}
	}
}

func TestManyProcessorsFitInFewThreads(t *testing.T) {
	got := run(t, "off", append([]string{"env", "GOMAXPROCS=64"}, limited("nproc=24")...), "Exhaust", "platformThreads")
	if got.Code != 0 || got.Stdout != "wrote 819200\n" {
		t.Errorf("got %q and exit code %d\n%.2000s", got.Stdout, got.Code, got.Stderr)
	}
}
