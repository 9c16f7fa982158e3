package classfile_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// listing spells an instruction as javap does, without comments and with single spaces.
func listing(code []byte, bci int) string {
	in := cf.Decode(code, bci)
	text := fmt.Sprintf("%d: %v", bci, in.Op)
	if cf.Opcode(code[bci]) == cf.OpWide {
		text += "_w"
	}
	switch in.Op.Info().Form {
	case cf.FormByte, cf.FormShort:
		text += fmt.Sprintf(" %d", in.Value())
	case cf.FormLocal:
		text += fmt.Sprintf(" %d", in.Local())
	case cf.FormIncrement:
		text += fmt.Sprintf(" %d, %d", in.Local(), in.Value())
	case cf.FormPool, cf.FormPoolByte:
		text += fmt.Sprintf(" #%d", in.Index())
	case cf.FormInterface, cf.FormMultiArray, cf.FormCallSite:
		text += fmt.Sprintf(" #%d, %d", in.Index(), in.Value())
	case cf.FormArrayType:
		text += " " + cf.NewArrayKind(in.Value()).String()
	case cf.FormBranch, cf.FormFarBranch:
		text += fmt.Sprintf(" %d", in.Target())
	case cf.FormTableSwitch, cf.FormLookupSwitch:
		s := cf.ReadSwitch(code, bci)
		text += " {"
		for i := range s.Len() {
			key, target := s.Case(i)
			text += fmt.Sprintf(" %d: %d", key, target)
		}
		text += fmt.Sprintf(" default: %d }", s.Default)
	}
	return text
}

func TestDecodingAgreesWithJavap(t *testing.T) {
	names := []string{"java/util/Arrays", "java/math/BigDecimal", "java/util/regex/Pattern", "java/lang/FdLibm$Pow", "java/util/GregorianCalendar"}
	out := jdktest.Run(t, "javap", append([]string{"-J-XX:TieredStopAtLevel=1", "-c", "-p"}, names...)...)
	rest := strings.Join(strings.Fields(regexp.MustCompile(`//.*`).ReplaceAllString(out, "")), " ")
	image, seen := jdktest.Image(t), map[cf.Opcode]bool{}
	for _, name := range names {
		data, _, err := image.Class(name)
		if err != nil {
			t.Fatal(err)
		}
		file, err := cf.Parse(data, cf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range file.Methods {
			if m.Code == 0 {
				continue
			}
			_, rest, _ = strings.Cut(rest, "Code: ")
			code := cf.ReadCode(data, m.Code).Bytecode
			for bci := 0; bci < len(code); bci += int(cf.Decode(code, bci).Length) {
				var ok bool
				if rest, ok = strings.CutPrefix(rest, listing(code, bci)+" "); !ok {
					t.Fatalf("%s.%s: got %s, want %.60s", name, file.Pool.UTF8(m.Name), listing(code, bci), rest)
				}
				seen[cf.Decode(code, bci).Op] = true
			}
		}
	}
	if len(seen) < 150 {
		t.Errorf("compared only %d opcodes", len(seen))
	}
}

func TestBrokenInstructionsHaveNoLength(t *testing.T) {
	for name, code := range map[string]string{
		"undefined":          "\xff",
		"cut short":          "\x11\x00",
		"wide alone":         "\xc4",
		"wide of the wrong":  "\xc4\x00\x00\x00",
		"table runs back":    "\xaa\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x01" + "\x00\x00\x00\x00",
		"table of every int": "\xaa\x00\x00\x00" + "\x00\x00\x00\x00" + "\x80\x00\x00\x00" + "\x7f\xff\xff\xff",
		"negative pairs":     "\xab\x00\x00\x00" + "\x00\x00\x00\x00" + "\xff\xff\xff\xff",
	} {
		equal(t, name, cf.LengthAt([]byte(code), 0), 0)
	}
}
