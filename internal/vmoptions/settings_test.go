package vmoptions

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/vm"
)

func parse(t *testing.T, line string) *Settings {
	t.Helper()
	settings, err := Parse(strings.Fields(line))
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return settings
}

func TestHeapSizes(t *testing.T) {
	for line, want := range map[string]uint64{
		"-Xmx1g -Xmx64M":                            64 << 20,
		"-XX:MaxHeapSize=0x400000":                  4 << 20,
		"-XX:MaxRAM=1g":                             256 << 20,
		"-XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5":   128 << 20,
		"-XX:MaxRAM=1g -Xms512m":                    512 << 20,
		"-Xmx8192k -XX:MaxRAMPercentage=50 -Xms8m ": 8 << 20,
	} {
		if got := parse(t, line).VM.Heap.Max; got != want {
			t.Errorf("%s: got %d, want %d", line, got, want)
		}
	}
}

func TestModuleOptionsBecomeProperties(t *testing.T) {
	got := parse(t, "--add-opens=a/b=c --module-path=p -Djdk.module.path=q --add-opens=d/e=f -Dk=v=w").VM.Properties
	want := []vm.Property{
		{Key: "jdk.module.addopens.0", Value: "a/b=c"}, {Key: "jdk.module.path", Value: "p"},
		{Key: "jdk.module.addopens.1", Value: "d/e=f"}, {Key: "k", Value: "v=w"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestMissingBehaviourIsRefusedByName(t *testing.T) {
	for _, option := range strings.Fields(`-agentlib:jdwp=x -Xrunjdwp:x -Xlog:jit -Xlog:class+load:file=classes.log -verbose:jni
		-XX:+PrintCompilation -XX:OnOutOfMemoryError=x -XX:StartFlightRecording:duration=1s -XX:-UseContainerSupport -Xcortado:absent`) {
		if _, err := Parse([]string{option}); err == nil || !strings.Contains(err.Error(), option) {
			t.Errorf("%s: got %v", option, err)
		}
	}
	if s := parse(t, "-XX:+PrintCompilation -XX:+IgnoreUnrecognizedVMOptions"); len(s.Warnings) != 1 {
		t.Errorf("warnings: %q", s.Warnings)
	}
}

// Every flag of HotSpot's, at its default, is accepted or refused by name.
func TestEveryHotSpotFlagIsKnown(t *testing.T) {
	checked := 0
	for line := range strings.Lines(jdktest.Run(t, "java", "-XX:+PrintFlagsFinal", "-version")) {
		words := strings.Fields(line)
		if len(words) < 4 || words[2] != "=" {
			continue
		}
		option := "-XX:" + words[1] + "=" + words[3]
		if words[0] == "bool" {
			option = "-XX:" + map[string]string{"true": "+", "false": "-"}[words[3]] + words[1]
		}
		checked++
		if _, err := Parse([]string{option}); err != nil && !strings.Contains(err.Error(), "does not support") {
			t.Errorf("%s: %v", option, err)
		}
	}
	if checked < 300 {
		t.Errorf("HotSpot listed only %d flags", checked)
	}
}

func FuzzOptions(f *testing.F) {
	f.Add("-Xmx1g -XX:+UseG1GC -Da=b -ea:x... -Xlog:gc*=info:stdout --add-opens=a -Xcortado:gc-stress=3")
	f.Fuzz(func(t *testing.T, line string) {
		options, ok := Split(line)
		if !ok || strings.Contains(strings.Join(options, ""), "File") || strings.Contains(strings.Join(options, ""), "Flags") {
			return // reads files
		}
		if settings, err := Parse(options); err == nil && settings.VM.Heap.Max < settings.VM.Heap.Initial {
			t.Errorf("heap %+v", settings.VM.Heap)
		}
	})
}

func TestACommentInAFlagsFileEndsWithItsLine(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		path := filepath.Join(t.TempDir(), "flags")
		if err := os.WriteFile(path, []byte("# flags"+end+"MaxHeapSize=64m"+end), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := parse(t, "-XX:Flags="+path).VM.Heap.Max; got != 64<<20 {
			t.Errorf("with lines that end in %q, the heap has %d bytes", end, got)
		}
	}
}
