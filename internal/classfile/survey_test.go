package classfile_test

import (
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

func FuzzSurvey(f *testing.F) {
	image := jdktest.Image(f)
	resource, _ := image.Find("java.sql", "module-info.class")
	data, _ := image.Read(resource)
	required, err := classfile.RequiredModules(data)
	if slices.Sort(required); err != nil || !slices.Equal(required, []string{"java.base", "java.logging", "java.transaction.xa", "java.xml"}) {
		f.Fatalf("java.sql requires %q, %v", required, err)
	}
	for cut := 0; cut <= len(data); cut += 7 {
		f.Add(slices.Clone(data[:len(data)-cut]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		texts, textErr := classfile.Texts(data)
		modules, _ := classfile.RequiredModules(data)
		for _, module := range modules {
			if textErr != nil || !slices.Contains(texts, module) {
				t.Errorf("%q is not in the pool: %v", module, textErr)
			}
		}
	})
}
