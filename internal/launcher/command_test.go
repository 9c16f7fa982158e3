package launcher

import (
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The cli-* cases in tests/cases compare the command with java. These tests
// cover what java does not have, and properties of the parser.

func parse(tool, line string, env map[string]string) (*Command, error) {
	return Parse(tool, strings.Fields(line), Environment{Stderr: io.Discard, LookupEnv: func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	}})
}

func TestJDKOption(t *testing.T) {
	for _, line := range []string{"--jdk /j Main --jdk /k", "-ea --jdk=/j Main --jdk /k"} {
		if c, err := parse("java", line, nil); err != nil || c.JDK != "/j" || c.Main != "Main" || len(c.Arguments) != 2 {
			t.Errorf("%s: got %+v, %v", line, c, err)
		}
	}
	if _, err := parse("java", "--jdk", nil); err == nil || !strings.Contains(err.Error(), "--jdk requires") {
		t.Errorf("got %v", err)
	}
}

func TestToolArguments(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.jar", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	got, err := parse("javac", "-cp -J-Xmx1g * @sources", map[string]string{"CLASSPATH": "./*", "JDK_JAVA_OPTIONS": "-ea"})
	want := &Command{
		Mode: Module, Main: "jdk.compiler/com.sun.tools.javac.Main", Arguments: []string{"-cp", "a.jar", "@sources"},
		Options: []string{
			"-Denv.class.path=./a.jar", "--add-modules=ALL-DEFAULT", "-Xmx1g", "-Djdk.module.main=jdk.compiler",
			"-Dsun.java.command=jdk.compiler/com.sun.tools.javac.Main -cp a.jar @sources", "-Dsun.java.launcher=SUN_STANDARD",
		},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestToolsThatNeedMoreThanAHome(t *testing.T) {
	if c, err := parse("jlink", "--help", nil); err != nil || !c.OriginalJDK {
		t.Errorf("jlink: got %+v, %v", c, err)
	}
	for line, want := range map[string]string{"a.jsh": "--execution=local a.jsh", "--execution jdi": "--execution jdi"} {
		if c, err := parse("jshell", line, nil); err != nil || strings.Join(c.Arguments, " ") != want {
			t.Errorf("jshell %s: got %+v, %v", line, c, err)
		}
	}
}

func TestArgumentFileWithByteOrderMark(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("options", []byte("\uFEFF-cp \"mes classes é\"\r\nMain\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if c, err := parse("java", "@options", nil); err != nil || c.Main != "Main" || c.Options[0] != "-Djava.class.path=mes classes é" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func checkQuotingRoundTrip(t *testing.T, arguments []string) {
	var file strings.Builder
	for _, argument := range arguments {
		file.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(argument) + "\" # note\r\n")
	}
	if got := splitArgumentFile(file.String()); !slices.Equal(got, arguments) {
		t.Errorf("%q gave %q, want %q", file.String(), got, arguments)
	}
}

func TestQuotedArgumentsSurvive(t *testing.T) {
	const alphabet = "an \t\r\n\f\\\"'#@\xe9"
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		arguments := make([]string, random.IntN(4))
		for i := range arguments {
			for range random.IntN(6) {
				at := random.IntN(len(alphabet))
				arguments[i] += alphabet[at : at+1]
			}
		}
		checkQuotingRoundTrip(t, arguments)
	}
}

func FuzzArgumentFile(f *testing.F) {
	f.Add("-cp 'a b' # c\n\"d\\\n e\"")
	f.Fuzz(func(t *testing.T, text string) { checkQuotingRoundTrip(t, splitArgumentFile(text)) })
}
