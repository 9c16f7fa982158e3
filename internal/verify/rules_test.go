package verify_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
)

// rule is a method that tries one rule of the verifier. It is in class T, which
// extends java/io/FilterReader and has an int field f. In its code, $ stands for java/lang/.
type rule struct {
	name, method, code string
}

const (
	newObject = "new $Object, dup, invokespecial $Object <init> ()V"
	superInit = "aload_0, aconst_null, invokespecial java/io/FilterReader <init> (Ljava/io/Reader;)V"
)

var rules = []rule{
	{"arithmetic", "static run ()I", "iconst_2, istore_0, iload_0, iconst_3, iadd, ireturn"},
	{"int as reference", "static run ()I", "iconst_1, invokevirtual $String length ()I, ireturn"},
	{"wrong receiver", "static run ()I", "ldc s, invokevirtual $Integer intValue ()I, ireturn"},
	{"wrong argument", "static run ()V", "ldc s, invokestatic T take (L$Integer;)V, return"},
	{"wrong result", "static run ()I", "fconst_1, freturn"},
	{"result from void", "static run ()V", "iconst_1, ireturn"},
	{"no result", "static run ()I", "return"},
	{"unset local", "static run ()I", "iload_0, ireturn"},
	{"load past max_locals", "static run ()I", "iload 4, ireturn"},
	{"store past max_locals", "static run ()V", "lconst_0, lstore_3, return"},
	{"half of a long", "static run ()I", "lconst_1, lstore_0, iload_1, ireturn"},
	{"long with a broken half", "static run ()J", "lconst_1, lstore_0, iconst_0, istore_1, lload_0, lreturn"},
	{"overlapping longs", "static run ()J", "lconst_1, lstore_1, lconst_1, lstore_0, lload_1, lreturn"},
	{"pop half a long", "static run ()V", "lconst_1, pop, return"},
	{"dup under half a long", "static run ()V", "lconst_1, iconst_0, dup_x1, return"},
	{"dup2 across a long", "static run ()V", "lconst_1, iconst_0, dup2, return"},
	{"swap a long", "static run ()V", "lconst_1, swap, return"},
	{"shuffles", "static run ()J", "lconst_1, iconst_0, dup_x2, pop, dup2_x1, pop2, pop, dup2, dup2_x2, ladd, ladd, lreturn"},
	{"underflow", "static run ()V", "pop, return"},
	{"overflow", "static run ()V", "lconst_0, dup2, dup2, iconst_0, return"},
	{"falls off", "static run ()V", "nop"},
	{"undefined opcode", "static run ()V", "bytes 255, return"},
	{"cut instruction", "static run ()V", "return, bytes 17 0"},
	{"jump into an instruction", "static run ()V", "bytes 167 0 4, sipush 1, return"},
	{"unsorted switch", "static run ()V", "iconst_0, lookupswitch a 2 a 1 a, a: frame |, return"},
	{"throw a string", "static run ()V", "ldc s, athrow"},
	{"catch a string", "static run ()V", "a: return, b: frame | $String, return, catch a b b $String"},
	{"wrong array", "static run ()I", "iconst_1, newarray 8, iconst_0, iaload, ireturn"},
	{"booleans as bytes", "static run ([Z)I", "aload_0, iconst_0, baload, ireturn"},
	{"length of a string", "static run ()I", "ldc s, arraylength, ireturn"},
	{"covariant array", "static run ([[L$String;)[L$Cloneable;", "aload_0, areturn"},
	{"contravariant array", "static run ([L$Object;)[L$String;", "aload_0, areturn"},
	{"ints as objects", "static run ([I)[L$Object;", "aload_0, areturn"},
	{"ints as an interface", "static run ([I)L$Runnable;", "aload_0, areturn"},
	{"strings as an interface", "static run ([L$String;)L$Runnable;", "aload_0, areturn"},
	{"string as an interface", "static run ()L$Runnable;", "ldc s, areturn"},
	{"too many dimensions", "static run ()V", "iconst_0, anewarray " + strings.Repeat("[", 255) + "I, return"},
	{"too few dimensions", "static run ()V", "iconst_0, dup, multianewarray [I 2, return"},
	{"new array", "static run ()V", "new [I, return"},
	{"missing target class", "static run ()LMissing;", "ldc s, areturn"},
	{"missing source class", "static run (LMissing;)L$Number;", "aload_0, areturn"},
	{"missing class as Object", "static run (LMissing;)L$Object;", "aload_0, areturn"},
	{"missing class as an interface", "static run (LMissing;)L$Runnable;", "aload_0, areturn"},
	{"missing class in a merge", "static run (LMissing;)V", "aload_0, dup, ifnull a, pop, ldc s, a: frame | $Object, return"},
	{"merge to a superclass", "static run (L$Long;L$Byte;)L$Number;", "aload_0, dup, ifnull a, pop, aload_1, a: frame | $Number, areturn"},
	{"merge of arrays", "static run ([L$Long;[L$Byte;)[L$Number;", "aload_0, dup, ifnull a, pop, aload_1, a: frame | [L$Number;, areturn"},
	{"merge too far", "static run (L$Long;L$Byte;)L$Long;", "aload_0, dup, ifnull a, pop, aload_1, a: frame | $Number, areturn"},
	{"merge int and float", "static run ()V", "iconst_0, dup, ifeq a, pop, fconst_0, a: frame | I, return"},
	{"merge of heights", "static run ()V", "iconst_0, ifeq a, iconst_0, a: frame |, return"},
	{"pop top", "static run ()V", "iconst_0, frame | top, pop, return"},
	{"no frame at a target", "static run ()V", "iconst_0, ifeq a, a: return"},
	{"no frame after a jump", "static run ()V", "return, return"},
	{"handler sees a store", "static run (I)I", "a: fconst_0, fstore_0, nop, b: iconst_0, ireturn, c: frame I | $Throwable, iload_0, ireturn, catch a b c"},
	{"handler ends at a store", "static run (I)I", "a: fconst_0, fstore_0, b: iconst_0, ireturn, c: frame I | $Throwable, iload_0, ireturn, catch a b c"},

	{"construct", "static run ()L$Object;", newObject + ", areturn"},
	{"use unconstructed", "static run ()I", "new $Object, invokevirtual $Object hashCode ()I, ireturn"},
	{"return unconstructed", "static run ()L$Object;", "new $Object, areturn"},
	{"cast unconstructed", "static run ()V", "new $Object, checkcast $Object, return"},
	{"lock unconstructed", "static run ()V", "new $Object, monitorenter, return"},
	{"test unconstructed", "static run ()V", "new $Object, ifnull a, a: frame |, return"},
	{"compare unconstructed", "static run ()V", "new $Object, dup, if_acmpeq a, a: frame |, return"},
	{"construct twice", "static run ()V", newObject + ", invokespecial $Object <init> ()V, return"},
	{"construct as another class", "static run ()V", "new $String, invokespecial $Object <init> ()V, return"},
	{"construct virtually", "static run ()V", "new $Object, invokevirtual $Object <init> ()V, return"},
	{"construct again after a throw", "static run ()V", "n: new $Object, astore_0, aload_0, a: invokespecial $Object <init> ()V, b: return," +
		"c: frame @n | $Throwable, aload_0, invokespecial $Object <init> ()V, return, catch a b c"},
	{"constructor", "<init> ()V", superInit + ", return"},
	{"constructor without super", "<init> ()V", "return"},
	{"constructor skips a class", "<init> ()V", "aload_0, invokespecial $Object <init> ()V, return"},
	{"constructor hides this", "<init> ()V", "aconst_null, astore_0, frame null |, return"},
	{"constructor swallows a throw", "<init> ()V", "a: " + superInit + ", b: return, c: frame | $Throwable, return, catch a b c"},
	{"own field before super", "<init> ()V", "aload_0, iconst_0, putfield T f I, " + superInit + ", return"},
	{"inherited field before super", "<init> ()V", "aload_0, aconst_null, putfield T in Ljava/io/Reader;, " + superInit + ", return"},
	{"read before super", "<init> ()V", "aload_0, getfield T f I, " + superInit + ", return"},

	{"protected field of this", "run ()V", "aload_0, getfield java/io/FilterReader in Ljava/io/Reader;, return"},
	{"protected field of another", "static run (Ljava/io/FilterReader;)V", "aload_0, getfield java/io/FilterReader lock L$Object;, return"},
	{"protected method of another", "static run ()V", "ldc s, invokevirtual $Object clone ()L$Object;, return"},
	{"clone an array", "static run ([I)V", "aload_0, invokevirtual $Object clone ()L$Object;, return"},
	{"finalize an array", "static run ([I)V", "aload_0, invokevirtual $Object finalize ()V, return"},
	{"protected constructor", "static run ()V", "new java/io/Reader, invokespecial java/io/Reader <init> ()V, return"},
	{"super call", "run ()V", "aload_0, invokespecial java/io/Reader close ()V, return"},
	{"super call on another", "static run (Ljava/io/Reader;)V", "aload_0, invokespecial java/io/Reader close ()V, return"},
	{"super call to a stranger", "run ()V", "aload_0, invokespecial $String length ()I, return"},

	{"subroutine", "static run ()I", "iconst_0, istore_0, jsr s, jsr s, iload_0, ireturn, s: astore_1, iinc 0 21, ret 1"},
	{"subroutine keeps callers' locals", "static run ()V", "iconst_0, istore_0, jsr s, iload_0, i2f, fstore_0, jsr s, fload_0, return, s: astore_1, ret 1"},
	{"subroutine spoils a local", "static run ()I", "iconst_0, istore_0, jsr s, iload_0, ireturn, s: astore_1, fconst_0, fstore_0, ret 1"},
	{"subroutine left by a jump", "static run ()V", "a: jsr s, return, s: astore_1, iconst_0, ifeq a, ret 1"},
	{"return from two subroutines", "static run ()V", "jsr s, return, s: astore_0, jsr t, return, t: astore_1, ret 0"},
	{"recursive subroutine", "static run ()V", "jsr s, return, s: astore_0, jsr s, ret 0"},
	{"return twice", "static run ()V", "jsr s, ret 0, s: astore_0, ret 0"},
	{"two rets", "static run ()V", "jsr s, return, s: astore_0, iconst_0, ifeq a, ret 0, a: ret 0"},
	{"ret to an int", "static run (I)V", "ret 0"},
	{"load a return address", "static run ()V", "jsr s, return, s: astore_0, aload_0, return"},
	{"return past the end", "static run ()V", "goto a, s: astore_0, ret 0, a: jsr s"},
}

func (r rule) class(major uint16) []byte {
	expand := strings.NewReplacer("$", "java/lang/").Replace
	words, access := strings.Fields(expand(r.method)), cf.AccPublic
	if words[0] == "static" {
		words, access = words[1:], access|cf.AccStatic
	}
	c := classtest.New(major, "T", "java/io/FilterReader")
	c.Field(0, "f", "I")
	c.Method(access, words[0], words[1], c.Code(6, 4, expand(r.code)))
	return c.Bytes()
}

// The versions that are inferred, checked with failover, and only checked.
var versions = []uint16{49, 50, 69}

func TestRulesMatchHotSpot(t *testing.T) {
	var classes [][]byte
	for _, r := range rules {
		for _, major := range versions {
			classes = append(classes, r.class(major))
		}
	}
	l := newLoader(t)
	for i, want := range askHotSpot(t, "link", t.TempDir(), classes) {
		if got := l.verdict(classes[i]); got != want {
			t.Errorf("%s, version %d:\n got %s\nwant %s", rules[i/len(versions)].name, versions[i%len(versions)], got, want)
		}
	}
}

func (l *loader) verifyBytes(t *testing.T, data []byte) error {
	t.Helper()
	file, err := cf.Parse(data, cf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return l.verify(file)
}

func TestErrorsNameClassMethodAndOffset(t *testing.T) {
	for _, major := range versions {
		err := newLoader(t).verifyBytes(t, rule{"", "static run ()I", "nop, fconst_0, ireturn"}.class(major))
		var fault *cf.Error
		if !errors.As(err, &fault) || fault.Class != cf.VerifyError || !strings.Contains(fault.Message, "T.run()I @2: ireturn") {
			t.Errorf("version %d: %v", major, err)
		}
	}
}

func TestLoadsOnlyWhatAnAssignmentNeeds(t *testing.T) {
	for descriptor, want := range map[string][]string{
		"(L$Long;)L$Long;":       nil,
		"(L$Long;)L$Object;":     nil,
		"(L$Long;)L$Comparable;": {"java/lang/Comparable"},
		"([L$Long;)[L$Number;":   {"java/lang/Number", "java/lang/Long"},
	} {
		l := newLoader(t)
		if err := l.verifyBytes(t, rule{"", "static run " + descriptor, "aload_0, areturn"}.class(69)); err != nil || !slices.Equal(l.asked, want) {
			t.Errorf("%s: loaded %q, want %q; error %v", descriptor, l.asked, want, err)
		}
	}
}
