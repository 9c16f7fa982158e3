package verify_test

import (
	"slices"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/verify"
)

func TestNullMessagesMatchHotSpot(t *testing.T) {
	source := string(readFile(t, "testdata", "Nulls.java"))
	for _, debugging := range []string{"-g", "-g:none"} {
		dir := jdktest.Compile(t, map[string]string{"Nulls.java": source}, debugging)
		file, err := cf.Parse(readFile(t, dir, "Nulls.class"), cf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		// HotSpot does not tell the bci, so its message must be one of the method's.
		messages := map[string][]string{}
		for i, m := range methodsOf(file) {
			name := file.Pool.UTF8(file.Methods[i].Name)
			for bci := 0; bci < len(m.Code.Bytecode); bci += cf.LengthAt(m.Code.Bytecode, bci) {
				if message, ok := verify.DescribeNull(m, bci); ok {
					messages[name] = append(messages[name], message)
				}
			}
		}
		lines := strings.Split(strings.TrimSpace(jdktest.Run(t, "java", "-cp", dir, "Nulls")), "\n")
		if want := strings.Count(source, "void test"); len(lines) != want {
			t.Errorf("%d of %d methods threw", len(lines), want)
		}
		for _, line := range lines {
			if name, want, _ := strings.Cut(line, " "); !slices.Contains(messages[name], want) {
				t.Errorf("%s %s: want %s among\n%s", debugging, name, want, strings.Join(messages[name], "\n"))
			}
		}
		if got := messages["<init>"]; len(got) != 1 {
			t.Errorf("a constructor call has a message: %q", got)
		}
	}
}
