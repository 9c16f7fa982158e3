package tools

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// BenchmarkTools times the commands beside the JDK's nearest ones, on Debian's jars.
func BenchmarkTools(b *testing.B) {
	hello := filepath.Join(jdktest.Compile(b, map[string]string{
		"Hello.java": `class Hello { public static void main(String[] x) { System.out.println("Hello World!"); } }`,
	}), "Hello.class")
	large := []string{"java.lang.String", "java.math.BigDecimal", "java.lang.Character$UnicodeScript"}
	var jars []string
	for _, name := range []string{"bcprov", "lucene-core-8.7.0", "guava", "jackson-databind", "commons-lang3", "rhino"} {
		jars = append(jars, "/usr/share/java/"+name+".jar")
	}
	javap, jdeps := jdktest.Tool(b, "javap"), jdktest.Tool(b, "jdeps")
	for _, c := range []struct {
		name    string
		command []string
	}{
		{"hello/inspect", []string{binary, "inspect", hello}},
		{"hello/javap", []string{javap, "-v", "-p", hello}},
		{"large/inspect", append([]string{binary, "inspect"}, large...)},
		{"large/javap", append([]string{javap, "-v", "-p"}, large...)},
		{"guava/inspect", []string{binary, "inspect", "/usr/share/java/guava.jar"}},
		{"jars/check", []string{binary, "check", "-cp", strings.Join(jars, ":")}},
		{"jars/jdeps", append([]string{jdeps, "--multi-release", "25", "--missing-deps"}, jars...)},
	} {
		b.Run(c.name, func(b *testing.B) {
			once := func() {
				if err := exec.CommandContext(b.Context(), c.command[0], c.command[1:]...).Run(); err != nil {
					b.Fatalf("%q: %v", c.command, err)
				}
			}
			once() // warms the caches
			for b.Loop() {
				once()
			}
		})
	}
}
