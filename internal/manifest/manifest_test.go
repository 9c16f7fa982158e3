package manifest

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLinesMayBreakAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const name, value = "Boot-Class-Path: ", "première.jar lib/second.jar"
	for range 500 {
		end := []string{"\n", "\r\n", "\r"}[random.IntN(3)]
		manifest := []byte("Manifest-Version: 1.0" + end + name)
		for _, b := range []byte(value) {
			if random.IntN(4) == 0 {
				manifest = append(manifest, end+" "...)
			}
			manifest = append(manifest, b)
		}
		manifest = append(manifest, strings.Repeat(end, random.IntN(3))...)
		if got := Attributes(string(manifest))["boot-class-path"]; got != value {
			t.Fatalf("%q gives %q", manifest, got)
		}
		if rest := Without(string(manifest), "boot-class-path"); strings.TrimSpace(rest) != "Manifest-Version: 1.0" {
			t.Fatalf("%q leaves %q", manifest, rest)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add("Premain-Class: A\r\n B\r\n\r\nName: x\r\n")
	f.Fuzz(func(t *testing.T, manifest string) {
		for name, value := range Attributes(manifest) {
			if strings.ContainsAny(name+value, "\r\n") {
				t.Errorf("%q: %q spans lines", name, value)
			}
		}
	})
}
