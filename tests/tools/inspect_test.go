package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
	"github.com/cortadovm/cortado/internal/inspect/classview"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// The offsets are those that Unsafe, and so the running code, uses.
func TestInspectShowsTheRealLayout(t *testing.T) {
	t.Parallel()
	classes := jdktest.Compile(t, map[string]string{"shop/Item.java": `package shop;
		class Base { byte flag; Object owner; static { System.out.println("Base has run"); } public String toString() { return ""; } }
		class Item extends Base implements Comparable<Item> {
			static final int MOST = 7; long price; char size;
			public int compareTo(Item other) { try { return (int) (price / other.price); } catch (ArithmeticException e) { return 0; } }
		}
		class Offsets { public static void main(String[] x) {
			for (var type : new Class<?>[] {Base.class, Item.class}) for (var f : type.getDeclaredFields()) if (f.getModifiers() == 0)
				System.out.println(f.getName() + " " + jdk.internal.misc.Unsafe.getUnsafe().objectFieldOffset(f));
		} }`}, "--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED")
	want := cortado(t, classes, 0, "--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED", "shop.Offsets").stdout
	// From elsewhere, a file's neighbours are found by its package.
	shown := cortado(t, t.TempDir(), 0, "inspect", "--json", filepath.Join(classes, "shop/Item.class")).stdout
	structure, fields, end := decodeAll[classview.Class](t, shown)[0].Structure, 0, uint32(0)
	for _, part := range structure.Layout {
		if part.Type != "" {
			wantInOrder(t, want, fmt.Sprintf("%s %d\n", part.Name, part.Offset))
			fields++
		}
		if part.Offset != end {
			t.Errorf("%s starts at %d, not where the part before ends, %d", part.Name, part.Offset, end)
		}
		end += part.Size
	}
	if fields != 4 || end != structure.InstanceSize {
		t.Errorf("%d fields in %d bytes of %d", fields, end, structure.InstanceSize)
	}
	text := cortado(t, classes, 0, "inspect", "shop.Item").stdout
	wantInOrder(t, text, "loader      'app'", "shop.Base\n", "java.lang.Object\n", "java.lang.Comparable", "static final int MOST = 7",
		"Virtual table", "java.lang.String shop.Base.toString()", "Interface table for java.lang.Comparable", "int shop.Item.compareTo(java.lang.Object)",
		"long shop.Item.price", "java.lang.ArithmeticException goes to")
	if strings.Contains(text, "Base has run") {
		t.Error("inspect has initialised a class")
	}
	if err := os.Remove(filepath.Join(classes, "shop/Base.class")); err != nil {
		t.Fatal(err)
	}
	wantInOrder(t, cortado(t, classes, 0, "inspect", "shop.Item").stdout, "cannot load java.lang.NoClassDefFoundError: shop/Base", "Constant pool", "ldiv")
}

func TestInspectRanksAJar(t *testing.T) {
	t.Parallel()
	folder, classes := t.TempDir(), t.TempDir()
	for name, fill := range map[string]func(*classtest.Class){
		"Small": func(*classtest.Class) {},
		"Long": func(c *classtest.Class) {
			c.Method(classfile.AccStatic, "slow", "()V", c.Code(0, 0, strings.Repeat("nop,", 59_999)+"return"))
		},
		"Full": func(c *classtest.Class) {
			for i := range 65_000 {
				c.UTF8(fmt.Sprint(i))
			}
		},
	} {
		c := classtest.New(52, name, "java/lang/Object")
		fill(c)
		write(t, filepath.Join(classes, name+".class"), c.Bytes())
	}
	writeJar(t, filepath.Join(folder, "a.jar"), os.DirFS(classes), file("Torn.class", "torn"))
	wantInOrder(t, cortado(t, folder, 0, "inspect", "a.jar").stdout, "3 classes", "99.2%  65,005 of 65,535 constants", "Full",
		"91.6%  60,000 of 65,535 bytes of code", "Long (slow)", "Small", "Warning: Torn.class does not hold a class")
}

// markup is text that would act if a terminal or a page took it for its own.
const markup = "\x1b]0\x07<\\script><img src=x onerror=alert(1)>\u009b\u202e\n"

// writeUnruly writes a class Unruly, which has markup in its names and strings, and calls a missing method.
func writeUnruly(t *testing.T) string {
	t.Helper()
	name := strings.NewReplacer("<", "(", ">", ")").Replace(markup) // a method's name cannot have those
	c := classtest.New(52, "Unruly", "java/lang/Object")
	text := c.Constant(classfile.TagString, classtest.U2(c.UTF8("</script><img src=x onerror=alert(1)><!--"+markup+"\xc0\x80\xed\xa0\x80")))
	missing := c.Member(classfile.TagMethodref, "Unruly", name, "()V")
	c.Field(classfile.AccStatic, markup, "I")
	c.Attributes = append(c.Attributes, c.Attribute(classfile.AttrSourceFile, classtest.U2(c.UTF8(markup))))
	c.Method(classfile.AccPublic|classfile.AccStatic, "main", "([Ljava/lang/String;)V",
		c.Code(1, 1, fmt.Sprintf("bytes 18 %d, astore_0, bytes 184 0 %d, return", text, missing)))
	folder := t.TempDir()
	write(t, filepath.Join(folder, "Unruly.class"), c.Bytes())
	return folder
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	folder := writeUnruly(t)
	for arguments, code := range map[string]int{"inspect Unruly": 0, "inspect --json Unruly": 0, "check": 1, "check --json": 1} {
		text := cortado(t, folder, code, strings.Fields(arguments)...).stdout
		wantPrintable(t, text)
		wantInOrder(t, text, `\u001b]0\u0007`, `\u009b\u202e`)
	}
	for _, format := range []string{"--json", "--all=false"} {
		cortado(t, folder, 1, "trace", format, "--output", "trace.txt", "--step", "Unruly.main", "Unruly")
		text := string(must(os.ReadFile(filepath.Join(folder, "trace.txt"))))
		wantPrintable(t, text)
		wantInOrder(t, text, `\u001b]0\u0007`, `\u0000\ud800`)
	}
}
