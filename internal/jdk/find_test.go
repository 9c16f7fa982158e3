package jdk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machine lays out JDKs of the given versions by folder, and returns its root.
func machine(t *testing.T, versions map[string]string) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for home, version := range versions {
		for file, text := range map[string]string{"release": "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n", "lib/modules": "", "bin/java": ""} {
			path := filepath.Join(root, home, file)
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			must(t, os.WriteFile(path, []byte(text), 0o755))
		}
	}
	return root
}

// findIn searches with an environment in which ~ stands for root.
func findIn(root, explicit string, env map[string]string) (JDK, error) {
	expand := strings.NewReplacer("~", root).Replace
	return search{root: root, getenv: func(name string) string { return expand(env[name]) }}.find(expand(explicit))
}

func TestSearchOrder(t *testing.T) {
	root := machine(t, map[string]string{"a": "25", "b": "25.0.1", "c": "25-ea", "old": "17.0.2", "new": "26", "usr/lib/jvm/x": "25.0.2"})
	must(t, os.Mkdir(root+"/links", 0o755))
	must(t, os.Symlink(root+"/c/bin/java", root+"/links/java"))
	for _, test := range []struct {
		explicit string
		env      map[string]string
		want     string
	}{
		{"~/a", map[string]string{"CORTADO_JDK": "~/b"}, "a"},
		{"", map[string]string{"CORTADO_JDK": "~/b", "JAVA_HOME": "~/a"}, "b"},
		{"", map[string]string{"JAVA_HOME": "~/a/", "PATH": "~/links"}, "a"},
		{"", map[string]string{"JAVA_HOME": "~/old", "PATH": "~/none:~/new/bin:~/links"}, "c"},
		{"", map[string]string{"JAVA_HOME": "~/none", "PATH": "~/old/bin"}, "usr/lib/jvm/x"},
	} {
		if got, err := findIn(root, test.explicit, test.env); err != nil || got.Home != filepath.Join(root, test.want) {
			t.Errorf("%q, %v: got %v, %v; want %s", test.explicit, test.env, got, err, test.want)
		}
	}
}

func TestFailuresSayWhatWasFound(t *testing.T) {
	root := machine(t, map[string]string{"usr/lib/jvm/old": "17.0.2", "opt/eight": "1.8.0_402", "good": "25"})
	for _, test := range []struct {
		explicit string
		env      map[string]string
		want     []string
	}{
		{"", nil, []string{"jvm/old: found Java 17.0.2, need 25", "found Java 1.8.0_402", "CORTADO_JDK"}},
		{"~/opt", nil, []string{"no release file"}},
		{"~/none", nil, []string{"no such file"}},
		{"", map[string]string{"CORTADO_JDK": "~/opt/eight", "JAVA_HOME": "~/good"}, []string{"need 25", "CORTADO_JDK"}},
	} {
		_, err := findIn(root, test.explicit, test.env)
		for _, want := range test.want {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q, %v: got %v, want %q", test.explicit, test.env, err, want)
			}
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for b.Loop() {
		if _, err := Find(""); err != nil {
			b.Fatal(err)
		}
	}
}
