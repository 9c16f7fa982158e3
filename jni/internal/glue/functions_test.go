package glue

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

func includeFolder(t *testing.T) string {
	return filepath.Join(jdktest.Find(t).Original().Home, "include")
}

func standardFunctions(t *testing.T) (names []string) {
	header, err := os.ReadFile(filepath.Join(includeFolder(t), "jni.h"))
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(header), "struct JNINativeInterface_ {")
	table, _, _ = strings.Cut(table, "\n};")
	for _, member := range regexp.MustCompile(`JNICALL \* ?(\w+)`).FindAllStringSubmatch(table, -1) {
		names = append(names, member[1])
	}
	return names
}

func TestTheTableIsThatOfTheHeader(t *testing.T) {
	all := Functions()
	own := len([]string{Detach, Crash}) + len(Helpers())
	if difference := cmp.Diff(standardFunctions(t), all[FirstFunction:len(all)-own]); difference != "" {
		t.Error(difference)
	}
}
