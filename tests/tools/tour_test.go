package tools

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// What differs from run to run, or with each change to the compiler.
var varying = regexp.MustCompile(` *\(?\d+\.\d{3} ms\)?|@[0-9a-f]{5,}|file:\S*/plugin/|[\d,]+ KB|into [\d,]+`)

// TestTour runs the commands of docs/tour.md. Their output must be what follows them there,
// where a line of three dots stands for any lines.
func TestTour(t *testing.T) {
	t.Parallel()
	folder, tools := t.TempDir(), t.TempDir()
	if err := errors.Join(os.CopyFS(folder, os.DirFS("../../examples/tour")),
		os.Symlink(must(filepath.Abs(binary)), filepath.Join(tools, "cortado")), os.Symlink(jdktest.Tool(t, "javac"), filepath.Join(tools, "javac"))); err != nil {
		t.Fatal(err)
	}
	tour := string(must(os.ReadFile("../../docs/tour.md")))
	wantInOrder(t, tour, "```java\n"+string(must(os.ReadFile(filepath.Join(folder, "Counter.java"))))+"```")
	commands := 0
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(tour, -1) {
		for _, exchange := range strings.Split("\n"+block[1], "\n$ ")[1:] {
			command, shown, _ := strings.Cut(exchange, "\n")
			o := run(t, folder, "sh", "-c", "PATH=$0:$PATH; exec 2>&1; "+command, tools)
			pattern := strings.ReplaceAll(regexp.QuoteMeta(varying.ReplaceAllString(shown, "")), `\.\.\.`+"\n", `(?:.*\n)*`)
			if commands++; o.code != 0 || !regexp.MustCompile(`^`+pattern+`$`).MatchString(varying.ReplaceAllString(o.stdout, "")) {
				t.Errorf("%s ended with %d, and printed\n%s\nbut the tour has\n%s", command, o.code, o.stdout, shown)
			}
		}
	}
	if commands != strings.Count(tour, "\n$ ") || commands == 0 {
		t.Errorf("only %d of the tour's commands were run", commands)
	}
}
