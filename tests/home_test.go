package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/tests/harness"
)

// shell runs commands in a new folder, with $CORTADO as the command under test.
func shell(t *testing.T, script string, files map[string]string) string {
	t.Helper()
	ctx := limited(t)
	command := exec.CommandContext(ctx, "bash", "-e", "-c", "exec 2>&1\n"+script)
	command.Dir = t.TempDir()
	command.Env = append(harness.Environment(), "CORTADO="+cortado, "CORTADO_CACHE="+filepath.Join(t.TempDir(), "cache"))
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(command.Dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	result, err := harness.Run(ctx, command)
	if err != nil || result.Code != 0 {
		t.Fatalf("exit code %d, %v\n%s", result.Code, err, result.Stdout)
	}
	return result.Stdout
}

func TestAHomeRunsToolsAndChildrenOnCortado(t *testing.T) {
	t.Parallel()
	const program = `
public class home {
    public static void main(String[] args) throws Exception {
        System.out.println(args[0] + " on " + System.getProperty("java.vm.name"));
        if (args[0].equals("parent"))
            new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "home", "child").inheritIO().start().waitFor();
    }
}`
	output := shell(t, `
"$CORTADO" home "my home"
export PATH="$PWD/my home/bin:$PATH" CORTADO_JDK=/absent
javac -J-XshowSettings:vm home.java
jar cfe app.jar home home.class
java -jar app.jar parent`, map[string]string{"home.java": program})
	for _, want := range []string{"Using VM: Cortado", "parent on Cortado", "child on Cortado"} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestCortadosOwnMessages(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		`"$CORTADO" --help`:                        "make a folder that serves as JAVA_HOME",
		`"$CORTADO" home --help`:                   "Usage: cortado home",
		`"$CORTADO" home || echo "exit $?"`:        "exit 2",
		`! "$CORTADO" -cp . home`:                  "Could not find or load main class home",
		`! "$CORTADO" --jdk . Main`:                "not a JDK",
		`! "$CORTADO" -agentpath:agent.so Main`:    "does not support the option -agentpath:agent.so",
		`ln -s "$CORTADO" java && ! ./java home x`: "Could not find or load main class home",
	} {
		if output := shell(t, script, nil); !strings.Contains(output, want) {
			t.Errorf("%s: no %q in:\n%s", script, want, output)
		}
	}
}
