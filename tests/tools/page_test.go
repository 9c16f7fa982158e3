//go:build workloads

package tools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

func TestPages(t *testing.T) {
	t.Parallel()
	example := func(name string) map[string]string {
		return map[string]string{name: string(must(os.ReadFile("../../examples/tour/" + name)))}
	}
	folder := jdktest.Compile(t, example("Tour.java"), "-g")
	if err := os.Rename(jdktest.Compile(t, example("Counter.java"), "-g"), filepath.Join(folder, "plugin")); err != nil {
		t.Fatal(err)
	}
	b := startBrowser(t)

	cortado(t, folder, 0, "inspect", "--html", "class.html", "plugin/Counter.class")
	b.open(filepath.Join(folder, "class.html"))
	if nodes := b.text(".node"); strings.Count(nodes, "\n") != 14 {
		t.Errorf("the graph of the line with println has\n%s", nodes)
	}
	b.click(".node", `"println"`)
	b.click(".chip", "NameAndType")
	wantInOrder(t, b.text(".node"), "NameAndType println:", `Utf8 "println"`, `Utf8 "(Ljava/lang/String;)V"`)
	b.click(".tab", "Structure")
	wantInOrder(t, b.text(".card"), "implements java.lang.Runnable", "16 bytes", "8 4 B int count", "static int made", "int Object.hashCode()")
	b.click(".row.op", "Counter.add")
	wantInOrder(t, b.text(".row.chosen"), "line 10", "dup_x1", "Fieldref int Counter.count")

	cortado(t, folder, 0, "trace", "--step", "Counter.run", "--html", "trace.html", "Tour")
	b.open(filepath.Join(folder, "trace.html"))
	advance := func(pane, text string) {
		for !strings.Contains(b.text(pane), text) {
			if b.evaluate("document.querySelector('.forward').disabled") == "true" {
				t.Fatalf("no step has %q in %s", text, pane)
			}
			b.click(".forward", "")
		}
	}
	advance(".code .chosen", "putfield")
	wantInOrder(t, b.text(".frames"), "Counter.add pc 8", "2 Counter@1 2", "step 2", "Counter.run pc 2", "Tour.main")
	wantInOrder(t, b.text(".heap, .area"), "Counter@1 16 bytes count 0", "Counter initialised", "made 101")
	b.click(".forward", "")
	wantInOrder(t, b.text(".heap .changed"), "count 2")
	advance(".area .changed", `"Hello World!"`)
	advance(".native", "FileOutputStream.writeBytes")
	b.click(".tab", "Timeline")
	b.click(".mark", "unloaded Counter")
	wantInOrder(t, b.text(".row.chosen"), "unloaded Counter")
	b.click(".key", "resolved")
	if rows := b.text("button.row"); strings.Contains(rows, "resolved") || !strings.Contains(rows, "verified Counter") {
		t.Errorf("with resolutions switched off, the events are\n%s", rows)
	}

	unruly := writeUnruly(t)
	cortado(t, unruly, 0, "inspect", "--html", "class.html", "Unruly")
	cortado(t, unruly, 1, "trace", "--step", "Unruly.main", "--html", "trace.html", "Unruly")
	for _, name := range []string{"class.html", "trace.html"} {
		b.open(filepath.Join(unruly, name))
		text := b.text("body")
		wantInOrder(t, text, `</script><img src=x onerror=alert(1)><!--\u001b]0\u0007`, `\u009b\u202e`, `\ud800`)
		if wantPrintable(t, text); b.evaluate("document.querySelectorAll('img, script').length") != "2" {
			t.Errorf("text has become elements in %s", name)
		}
	}
}
