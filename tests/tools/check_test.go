package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/inspect/check"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/google/go-cmp/cmp"
)

// findings returns a line for each place where an error awaits.
func findings(t *testing.T, folder string, arguments ...string) (lines []string) {
	t.Helper()
	o := run(t, folder, binary, append([]string{"check", "--json"}, arguments...)...)
	if o.stderr != "" {
		t.Fatal(o.stderr)
	}
	for _, f := range decodeAll[check.Result](t, o.stdout)[0].Findings {
		for _, site := range f.Sites {
			lines = append(lines, fmt.Sprintf("%s %s:%d", strings.TrimPrefix(string(f.Error), "java.lang."), site.Class, site.Line))
		}
	}
	if o.code != min(len(lines), 1) {
		t.Errorf("the exit code is %d with %d findings", o.code, len(lines))
	}
	slices.Sort(lines)
	return lines
}

func wantFindings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("findings (-want +got):\n%s", cmp.Diff(want, got))
	}
}

func TestCheckFindsEachBinaryChange(t *testing.T) {
	t.Parallel()
	source := func(name string) string {
		return string(must(os.ReadFile(filepath.Join("../cases/conformance/link-binary-changes", name))))
	}
	old := jdktest.Compile(t, map[string]string{"Main.java": source("Main.java"), "Library.java": source("old/Library.java")})
	wantFindings(t, findings(t, old))

	changed := jdktest.Compile(t, map[string]string{"Library.java": source("new/Library.java")})
	if err := os.Remove(filepath.Join(old, "Gone.class")); err != nil {
		t.Fatal(err)
	}
	at := func(class, label string) string {
		before, _, found := strings.Cut(source("Main.java"), label)
		if !found {
			t.Fatalf("the case has no %q", label)
		}
		return fmt.Sprintf("%s Main:%d", class, strings.Count(before, "\n")+1)
	}
	const incompatible = "IncompatibleClassChangeError"
	want := []string{
		at("NoClassDefFoundError", "static int maybe"), at("NoSuchFieldError", "static int maybe"),
		at("NoSuchMethodError", "return type changed"), at("NoSuchFieldError", "field removed"), at("NoSuchFieldError", "field type changed"),
		at("IllegalAccessError", "field now private"), at("IllegalAccessError", "method now private"), at("IllegalAccessError", "field now final, write"),
		at(incompatible, "field no longer static"), at(incompatible, "method no longer static"), at("InstantiationError", "class now abstract"),
		at(incompatible, "class now interface"), at(incompatible, "final superclass"), at(incompatible, "final method overridden"),
		at(incompatible, "conflicting defaults call"), at(incompatible, "interface dropped"),
		at("NoClassDefFoundError", "null needs no class"), at("NoClassDefFoundError", "try { Gone.run()"),
		"AbstractMethodError Driver:22",
	}
	path := changed + ":" + old
	wantFindings(t, findings(t, old, "-cp", path, "Main"), want...)
	wantFindings(t, findings(t, old, "-cp", path), append(want, incompatible+" Main$Opens:0", incompatible+" Main$Overrides:0")...)
	wantInOrder(t, cortado(t, old, 1, "check", "-cp", path).stdout,
		"Grows has gained the abstract method added", "the field is now final", "the field is now private", "Actor no longer implements Role",
		"the type Kind is now an interface", "the field is now of type long, the caller was compiled against int",
		"NoSuchMethodError: 'java.lang.Object Api.narrowed()'", "(Main.java:31) in "+old, "the method now returns String, the caller was compiled against Object",
		"the copy of Api in "+old+" has it, but the one in "+changed+" comes first")
}

const application = `package app;
import lib.*;
public class Main {
	public static void main(String[] x) {
		System.out.println(Text.pad("a", 2));
		Listener lambda = () -> {};
		Events.fire(lambda);
		java.util.function.IntSupplier reference = Text::width;
		Runnable task = new Task();
		for (Plugin p : java.util.ServiceLoader.load(Plugin.class)) p.start();
	}
	static void unused() { optional.Extra.use(); }
	public interface Plugin { void start(); }
	public static class Provided implements Plugin { public void start() { Text.gone(); } }
	static class Unprovided implements Plugin { public void start() { Text.gone(); } }
	static class Task implements Runnable { public void run() { Text.gone(); } }
	static class Widens { static Shape shape() { return new Circle(); } }
}`

func library(version int) map[string]string {
	pick := func(texts ...string) string { return "package lib; public " + texts[version] }
	return map[string]string{
		"lib/Text.java": pick(`class Text { public static String pad(String s, int n) { return s; } public static int width() { return 0; } public static void gone() {} }`,
			`class Text { public static String pad(String s, long n) { return s; } }`),
		"lib/Listener.java": pick(`interface Listener { void opened(); }`, `interface Listener { void opened(); void closed(); }`),
		"lib/Events.java":   pick(`class Events { public static void fire(Listener l) {} }`, `class Events { public static void fire(Listener l) { l.closed(); } }`),
		"lib/Shape.java":    pick(`class Shape {}`, `class Shape {}`),
		"lib/Circle.java":   pick(`class Circle extends Shape {}`, `class Circle {}`),
	}
}

func TestCheckOfJars(t *testing.T) {
	t.Parallel()
	folder, old, changed := t.TempDir(), jdktest.Compile(t, library(0)), jdktest.Compile(t, library(1))
	app := jdktest.Compile(t, map[string]string{
		"app/Main.java": application, "optional/Extra.java": "package optional; public class Extra { public static void use() {} }",
	}, "-cp", old)
	if err := os.RemoveAll(filepath.Join(app, "optional")); err != nil {
		t.Fatal(err)
	}
	writeJar(t, filepath.Join(folder, "my lib/v1.jar"), os.DirFS(old))
	writeJar(t, filepath.Join(folder, "my lib/v2.jar"), os.DirFS(changed))
	writeJar(t, filepath.Join(folder, "app.jar"), os.DirFS(app), file("META-INF/services/app.Main$Plugin", "app.Main$Provided # the one\r\n"),
		file("META-INF/MANIFEST.MF", "Main-Class: app.Main\r\nClass-Path: absent.jar my%20lib/v\r\n 2.jar my%20lib/v1.jar app.jar\r\n\r\n"))

	optional := "NoClassDefFoundError app.Main:12"
	wantFindings(t, findings(t, folder, "-cp", "my lib/v1.jar:app.jar"), optional)
	wantFindings(t, findings(t, folder, "-cp", "my lib/v1.jar:app.jar", "--ignore", "optional"))
	wantFindings(t, findings(t, folder, "-cp", "my lib/v1.jar:app.jar", "--ignore", "option"), optional)
	wantFindings(t, findings(t, folder, "-cp", "my lib/v1.jar:app.jar", "app.Main"))
	reachable := []string{
		"NoSuchMethodError app.Main:5", "AbstractMethodError lib.Events:1", "NoSuchMethodError app.Main:8",
		"NoSuchMethodError app.Main$Provided:14", "NoSuchMethodError app.Main$Task:16",
	}
	wantFindings(t, findings(t, folder, "-jar", "app.jar", "--reachable"), reachable...)
	wantFindings(t, findings(t, folder, "-jar", "app.jar"),
		append(reachable, optional, "NoSuchMethodError app.Main$Unprovided:15", "VerifyError app.Main$Widens:0")...)

	// A newer release's copy in a multi-release jar is the one that counts, up to this release.
	versioned := t.TempDir()
	for release, classes := range map[string]string{"11": changed, "17": old, "26": changed} {
		if err := os.CopyFS(filepath.Join(versioned, "META-INF/versions", release), os.DirFS(classes)); err != nil {
			t.Fatal(err)
		}
	}
	writeJar(t, filepath.Join(folder, "multi.jar"), os.DirFS(changed), os.DirFS(versioned), file("META-INF/MANIFEST.MF", "Multi-Release: true\n"))
	wantFindings(t, findings(t, folder, "-cp", "multi.jar:app.jar"), optional)

	wantInOrder(t, cortado(t, folder, 1, "-jar", "app.jar").stderr, "java.lang.NoSuchMethodError", "at app.Main.main(Main.java:5)",
		"\nHint: the nearest method of that name now takes (java.lang.String, long), the caller was compiled against (java.lang.String, int)",
		"\nHint: the copy of lib.Text in ", "v1.jar has it", "v2.jar comes first")
	wantInOrder(t, cortado(t, folder, 1, "-cp", app, "app.Main").stderr, "Hint: no entry of the class path has the package lib")
}
