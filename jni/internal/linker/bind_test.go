package linker

import (
	"slices"
	"testing"
	"unicode/utf16"

	"github.com/cortadovm/cortado/internal/classfile"
)

func TestSymbolNames(t *testing.T) {
	for _, test := range []struct {
		class, name, descriptor string
		want                    []string
	}{
		{"p/q/A$B", "f_1", "(I[Ljava/lang/String;)V", []string{"Java_p_q_A_00024B_f_11", "Java_p_q_A_00024B_f_11__I_3Ljava_lang_String_2"}},
		{"A", "é", "()V", []string{"Java_A__000e9", "Java_A__000e9__"}},
		{"A", "1x", "()V", nil},
		{"A", "f", "(Lp/2b;)V", []string{"Java_A_f"}},
	} {
		if got := symbolsOf(test.class, test.name, test.descriptor); !slices.Equal(got, test.want) {
			t.Errorf("%s.%s%s has the symbols %q, want %q", test.class, test.name, test.descriptor, got, test.want)
		}
	}
}

func FuzzManglingKeepsNamesApart(f *testing.F) {
	f.Add("a_b", "a/1b")
	f.Add("a$", "a/00024")
	f.Fuzz(func(t *testing.T, a, b string) {
		a, b = classfile.EncodeUTF16(utf16.Encode([]rune(a))), classfile.EncodeUTF16(utf16.Encode([]rune(b)))
		first, firstOK := mangle(a)
		if second, ok := mangle(b); firstOK && ok && a != b && first == second {
			t.Errorf("%q and %q are both %s", a, b, first)
		}
	})
}

func FuzzAcceptedDescriptorsCanBeShown(f *testing.F) {
	for _, seed := range []string{"(I[[LA;)V", "(LA)B;)V", "([)V", "()", "I", "(V)[V", "(L;)L;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, descriptor string) {
		if isMethodDescriptor(descriptor) && classfile.JavaMethod("A", "f", descriptor) == "" {
			t.Errorf("%q is shown as nothing", descriptor)
		}
	})
}
