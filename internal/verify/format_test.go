package verify_test

import (
	"slices"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
)

// formatCases are the classes that one damaged byte seldom or never gives.
func formatCases(major uint16) (classes [][]byte) {
	add := func(build func(c *classtest.Class)) {
		c := classtest.New(major, "T", "java/lang/Object")
		build(c)
		classes = append(classes, c.Bytes())
	}
	method := func(c *classtest.Class, access cf.Access, name, descriptor string, attributes ...[]byte) {
		if !access.Has(cf.AccNative | cf.AccAbstract) {
			attributes = append(attributes, c.Code(1, 300, "aconst_null, athrow"))
		}
		c.Method(access, name, descriptor, attributes...)
	}
	const anInterface = cf.AccInterface | cf.AccAbstract

	for _, base := range []cf.Access{0, cf.AccPublic, cf.AccPrivate, cf.AccFinal, cf.AccPublic | cf.AccAbstract, cf.AccPublic | cf.AccStatic | cf.AccFinal, anInterface} {
		for bit := range 16 {
			access := base ^ 1<<bit
			add(func(c *classtest.Class) { c.Access = access })
			add(func(c *classtest.Class) {
				c.Attributes = [][]byte{c.Attribute(cf.AttrInnerClasses, classtest.U2(1, c.Class("T$I"), c.This, c.UTF8("I"), cf.Index(access)))}
			})
			for _, owner := range []cf.Access{cf.AccAbstract, anInterface} {
				add(func(c *classtest.Class) { c.Access = owner; c.Field(access, "f", "I") })
				for _, name := range []string{"m", "<init>", "<clinit>"} {
					add(func(c *classtest.Class) { c.Access = owner; method(c, access, name, "()V") })
				}
			}
		}
	}

	for _, text := range []string{"", "a", "1a", "a-b", "a b", "/a", "a/", "a//b", "a/b", "a/1", "a.b", "a;", "[", "[I", "[V", "[La;", "[La", "[L;", "La;", "La/;", "L/a;",
		"<a>", "a<", "<init>", "<clinit>", "\u00e9", "\u00d7", "a\u0301", "\u0301", "a\xc0\x80", "\xc1\x81", "\xed\xa0\x81\xed\xb0\x80", "\xf0\x90\x90\x80",
		"V", "II", "()", "()V", "()I", "(V)V", "(I", "()VV", "(La)b;)V", "()LV;", strings.Repeat("[", 255) + "I", strings.Repeat("[", 256) + "I",
		"(" + strings.Repeat("J", 127) + ")V", "(" + strings.Repeat("J", 127) + "I)V"} {
		add(func(c *classtest.Class) { c.Class(text) })
		add(func(c *classtest.Class) { c.Field(0, text, "I") })
		add(func(c *classtest.Class) { c.Field(0, "f", text) })
		add(func(c *classtest.Class) { method(c, 0, text, "()V") })
		add(func(c *classtest.Class) { method(c, 0, "<init>", text) })
		add(func(c *classtest.Class) { method(c, cf.AccStatic, "<clinit>", text) })
		for _, tag := range []cf.Tag{cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref} {
			add(func(c *classtest.Class) { c.Member(tag, "T", text, "()I") })
			add(func(c *classtest.Class) { c.Member(tag, "T", "m", text) })
		}
	}

	for _, name := range []string{cf.AttrConstantValue, cf.AttrExceptions, cf.AttrMethodParameters, cf.AttrSignature, cf.AttrSourceFile,
		cf.AttrSourceDebugExtension, cf.AttrSynthetic, cf.AttrDeprecated, cf.AttrInnerClasses, cf.AttrEnclosingMethod, cf.AttrBootstrapMethods,
		cf.AttrNestHost, cf.AttrNestMembers, cf.AttrPermittedSubclasses, cf.AttrRecord, cf.AttrAnnotationDefault, cf.AttrRuntimeVisibleAnnotations,
		cf.AttrRuntimeInvisibleAnnotations, cf.AttrRuntimeVisibleTypeAnnotations, cf.AttrRuntimeInvisibleParameterAnnotations,
		cf.AttrLineNumberTable, cf.AttrLocalVariableTable, cf.AttrLocalVariableTypeTable, cf.AttrStackMapTable} {
		// Entry 1 is a Utf8 and entry 2 a Class.
		for _, body := range [][]byte{{}, {0}, {0, 0}, {0, 1}, {0, 2}, {0, 2, 0, 0}, {0, 1, 0, 2}} {
			for _, times := range []int{1, 2} {
				list := func(c *classtest.Class) [][]byte { return slices.Repeat([][]byte{c.Attribute(name, body)}, times) }
				add(func(c *classtest.Class) { c.Attributes = list(c) })
				add(func(c *classtest.Class) { c.Field(cf.AccStatic, "f", "I", list(c)...) })
				add(func(c *classtest.Class) { method(c, 0, "m", "()V", list(c)...) })
				add(func(c *classtest.Class) { c.Method(0, "m", "()V", c.Code(0, 1, "return", list(c)...)) })
			}
		}
	}

	add(func(c *classtest.Class) { c.Field(0, "f", "I"); c.Field(cf.AccStatic, "f", "I") })
	add(func(c *classtest.Class) { method(c, 0, "m", "()V"); method(c, cf.AccStatic, "m", "()V") })
	add(func(c *classtest.Class) { c.Interfaces = slices.Repeat([]cf.Index{c.Class("java/lang/Runnable")}, 2) })
	add(func(c *classtest.Class) { c.Access, c.Super = anInterface, c.Class("java/lang/Number") })
	add(func(c *classtest.Class) { c.Constant(cf.TagModule, classtest.U2(1)) })
	add(func(c *classtest.Class) { c.Minor = 1 })
	add(func(c *classtest.Class) { c.Minor = cf.PreviewMinor })
	return classes
}

func TestFormatChecksMatchHotSpot(t *testing.T) {
	var classes [][]byte
	for _, major := range []uint16{45, 48, 49, 50, 51, 52, 55, 60, 69} {
		classes = append(classes, formatCases(major)...)
	}
	l := newLoader(t)
	for i, want := range askHotSpot(t, "link", t.TempDir(), classes) {
		// HotSpot quotes an overlong A as a plain one.
		if got := l.verdict(classes[i]); got != want && strings.Replace(got, `"?"`, `"A"`, 1) != want {
			t.Errorf("case %d, version %d:\n got %s\nwant %s", i, classes[i][7], got, want)
		}
	}
}
