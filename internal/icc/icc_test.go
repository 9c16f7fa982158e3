package icc

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// libraryProfiles returns the JDK's five profiles, which between them have curves, matrices and tables.
func libraryProfiles(t testing.TB) map[string]*Profile {
	image, profiles := jdktest.Image(t), map[string]*Profile{}
	for resource := range image.Resources() {
		if name, ok := strings.CutPrefix(resource.Name(), "sun/java2d/cmm/profiles/"); ok && strings.HasSuffix(name, ".pf") {
			data, err := image.Read(resource)
			if err == nil {
				profiles[name], err = Parse(slices.Clone(data))
			}
			if err != nil {
				t.Fatal(name, err)
			}
		}
	}
	if len(profiles) != 5 {
		t.Fatalf("found %d profiles", len(profiles))
	}
	return profiles
}

func TestColoursSurviveARoundTrip(t *testing.T) {
	profiles, random := libraryProfiles(t), rand.New(rand.NewPCG(1, 2))
	for _, by := range []string{"LINEAR_RGB.pf", "CIEXYZ.pf"} {
		transform, err := NewTransform(perceptual, profiles["sRGB.pf"], profiles[by], profiles["sRGB.pf"])
		if err != nil {
			t.Fatal(err)
		}
		for range 1000 {
			want := Colour{random.Float64(), random.Float64(), random.Float64()}
			got := want
			if transform.Convert(&got); math.Abs(got[0]-want[0])+math.Abs(got[1]-want[1])+math.Abs(got[2]-want[2]) > 0.002 {
				t.Fatalf("by %s, %.4f became %.4f", by, want[:3], got[:3])
			}
		}
	}
}

func TestLabAndXYZAreInverses(t *testing.T) {
	white := Colour{d50[0], d50[1], d50[2]}
	if xyzToLab(&white); math.Abs(white[0]-1)+math.Abs(white[1]-128.0/255) > 1e-9 {
		t.Errorf("white is %v", white[:3])
	}
	for _, want := range []Colour{{0.001, 0.002, 0.003}, {0.3, 0.5, 0.1}} {
		got := want
		xyzToLab(&got)
		if labToXYZ(&got); math.Abs(got[0]-want[0])+math.Abs(got[2]-want[2]) > 1e-9 {
			t.Errorf("%v became %v", want[:3], got[:3])
		}
	}
}

func TestReplacingATagKeepsTheOthers(t *testing.T) {
	original, text := libraryProfiles(t)["GRAY.pf"], []byte("text\x00\x00\x00\x00odd length\x00")
	changed, err := original.WithTag("cprt", text)
	if err != nil || !bytes.Equal(changed.Tag("cprt"), text) || !bytes.Equal(changed.Tag("kTRC"), original.Tag("kTRC")) {
		t.Fatalf("%v, %v", changed, err)
	}
}

func convertThrough(data []byte, intent Intent) (converted bool) {
	p, err := Parse(data)
	if err != nil {
		return false
	}
	transform, err := NewTransform(intent, p, p)
	if err == nil {
		transform.Convert(&Colour{0, 0.5, 1, 1})
	}
	return err == nil
}

func TestDamagedProfilesAreRefusedOrConvert(t *testing.T) {
	for name, p := range libraryProfiles(t) {
		random, converted := rand.New(rand.NewPCG(3, 4)), 0
		const rounds = 300
		for range rounds {
			data := slices.Clone(p.Bytes())
			for range 4 {
				data[random.IntN(min(len(data), 600))] = byte(random.IntN(1 << random.IntN(9)))
			}
			if convertThrough(data, Intent(random.IntN(4))) {
				converted++
			}
		}
		if converted == 0 || converted == rounds {
			t.Errorf("%s: %d of %d converted", name, converted, rounds)
		}
	}
}

func FuzzProfile(f *testing.F) {
	for _, p := range libraryProfiles(f) {
		f.Add(p.Bytes(), 0)
	}
	f.Fuzz(func(_ *testing.T, data []byte, intent int) { convertThrough(data, Intent(intent)) })
}
