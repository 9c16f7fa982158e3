package verify_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/verify"
)

func readFile(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// askHotSpot returns HotSpot's verdict on each class: see testdata/Judge.java.
func askHotSpot(t *testing.T, mode, classPath string, classes [][]byte) []string {
	t.Helper()
	var batch []byte
	for _, data := range classes {
		batch = append(binary.BigEndian.AppendUint32(batch, uint32(len(data))), data...)
	}
	path := filepath.Join(t.TempDir(), "classes")
	if err := os.WriteFile(path, batch, 0o600); err != nil {
		t.Fatal(err)
	}
	out := jdktest.Run(t, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, "testdata/Judge.java", mode, path)
	verdicts := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(verdicts) != len(classes) {
		t.Fatalf("HotSpot gave %d verdicts on %d classes:\n%.2000s", len(verdicts), len(classes), out)
	}
	return verdicts
}

var unprintable = regexp.MustCompile(`[^ -~]+`)

// verdict is our answer in Judge's form. It also analyses whatever it accepts, as the VM would.
func (l *loader) verdict(data []byte) string {
	file, err := cf.Parse(data, cf.Options{})
	if err == nil {
		err = l.verify(file)
	}
	if err != nil {
		summary, _, _ := strings.Cut(err.Error(), "\nException Details")
		return unprintable.ReplaceAllString(summary, "?")
	}
	for _, m := range methodsOf(file) {
		analyse(m)
	}
	return "ok"
}

// analyse runs every analysis on a verified method, and panics if their results are inconsistent.
func analyse(m verify.Method) {
	body, changed, err := verify.InlineSubroutines(m.Pool, m.Code)
	if err != nil {
		panic(err)
	}
	original := m
	if changed {
		m.Code = cf.ReadCode(body, 0)
	}
	refs, live, described := verify.MapReferences(m), verify.LiveLocals(m.Code), 0
	for bci := range m.Code.Bytecode {
		if !refs.Reachable(bci) {
			continue
		}
		in, frame := cf.Decode(m.Code.Bytecode, bci), refs.At(bci)
		pops, pushes := m.Pool.StackEffect(in)
		if pops > frame.Depth || frame.Depth-pops+pushes > m.Code.MaxStack {
			panic("verified code leaves its operand stack")
		}
		if in.Op.Has(cf.FlagLoads) && (frame.IsRef(in.Local()) != (in.Op.Kind() == cf.Reference) || !live.IsLive(bci, in.Local())) {
			panic("verified code loads a local that the maps get wrong")
		}
		if in.Op.Has(cf.FlagThrows) && described < 4 {
			if described++; changed {
				bci = verify.OriginalBCI(body, bci)
			}
			verify.DescribeNull(original, bci)
		}
	}
}
