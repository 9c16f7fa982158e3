package tools

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	api "github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/google/pprof/profile"
)

const profiled = `import java.util.*;
public class Work {
	static final List<byte[]> kept = new ArrayList<>();
	static volatile Object sink;
	static long spin(long n) { long s = 0; for (long i = 0; i < n; i++) s += i * i ^ s >> 3; return s; }
	static long much() { return spin(150_000_000); }
	static long little() { return spin(50_000_000); }
	static void rest() throws Exception { Thread.sleep(300); }
	static void small() { for (int i = 0; i < 8_000_000; i++) sink = new long[2]; }
	static void large() { for (int i = 0; i < 25_000; i++) { sink = new byte[10_224]; sink = new Object(); } }
	static void keep() { for (int i = 0; i < 100_000; i++) kept.add(new byte[1008]); }
	public static void main(String[] x) throws Exception {
		sink = much() + little(); rest(); small(); large(); keep();
	}
}`

// total sums one type of value over the samples whose stacks have a method, given as name:line.
func total(t *testing.T, data []byte, valueType, method string) (sum float64) {
	t.Helper()
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, sample := range p.Sample {
		if slices.ContainsFunc(sample.Location, func(l *profile.Location) bool {
			return l.Line[0].Function.Name+":"+strconv.Itoa(int(l.Line[0].Line)) == method && l.Line[0].Function.Filename == "Work.java"
		}) {
			sum += float64(sample.Value[must(p.SampleIndexByName(valueType))])
		}
	}
	return sum
}

func wantProfiles(t *testing.T, cpu, memory []byte) {
	t.Helper()
	// Processor time, unlike the time on the wall, hardly depends on what else the machine does.
	much, little, rest := total(t, cpu, "cpu", "Work.much:6"), total(t, cpu, "cpu", "Work.little:7"), total(t, cpu, "cpu", "Work.rest:8")
	if little == 0 || much < little || rest > little {
		t.Errorf("%v ns for much, %v for little and %v for sleeping", much, little, rest)
	}
	// The tolerance is five standard deviations for the fewest samples here.
	for _, c := range []struct {
		valueType, method string
		want              float64
	}{
		{"alloc_space", "Work.small:9", 256e6}, {"alloc_objects", "Work.small:9", 8e6}, {"alloc_space", "Work.large:10", 256e6},
		{"inuse_space", "Work.keep:11", 102.4e6}, {"inuse_space", "Work.small:9", 0},
	} {
		if got := total(t, memory, c.valueType, c.method); math.Abs(got-c.want) > c.want/4+300e3 {
			t.Errorf("%s of %s is %.0f, not about %.0f", c.valueType, c.method, got, c.want)
		}
	}
}

func TestProfiles(t *testing.T) {
	t.Parallel()
	classes := jdktest.Compile(t, map[string]string{"Work.java": profiled})

	t.Run("command", func(t *testing.T) {
		o := cortado(t, classes, 0, "--cpuprofile", "cpu.pprof", "--memprofile=memory.pprof", "--histogram", "Work")
		wantProfiles(t, must(os.ReadFile(filepath.Join(classes, "cpu.pprof"))), must(os.ReadFile(filepath.Join(classes, "memory.pprof"))))
		if first := strings.Fields(strings.Split(o.stderr, "\n")[2]); first[3] != "[B" || must(strconv.Atoi(first[1])) < 100_000 {
			t.Errorf("the histogram is\n%.500s", o.stderr)
		}
	})

	t.Run("Go", func(t *testing.T) {
		vm := must(api.New(t.Context(), api.Config{ClassPath: []string{classes}}))
		var cpu, memory, dump bytes.Buffer
		stopCPU, stopMemory := must(vm.StartCPUProfile(&cpu)), must(vm.StartMemoryProfile(&memory))
		if _, err := vm.StartCPUProfile(&cpu); err == nil {
			t.Error("two CPU profiles are taken at once")
		}
		if err := errors.Join(vm.Main(t.Context(), "Work"), stopMemory(), vm.WriteHeapDump(&dump)); err != nil {
			t.Fatal(err)
		}
		if first := must(vm.Histogram())[0]; first.Class != "[B" || first.Bytes < 102_400_000 {
			t.Errorf("the histogram starts with %+v", first)
		}
		if err := errors.Join(vm.Close(), stopCPU()); err != nil {
			t.Fatal(err)
		}
		wantProfiles(t, cpu.Bytes(), memory.Bytes())
		if d := readDump(t, dump.Bytes()); d.object(d.class("Work").fields["kept"]).fields["size"] != 100_000 {
			t.Error("the dump lacks the list")
		}
		if _, err := vm.Histogram(); !errors.Is(err, api.ErrClosed) {
			t.Errorf("a closed VM's histogram: %v", err)
		}
	})
}
