package verify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
	"github.com/cortadovm/cortado/internal/verify"
)

// finallyWriter writes random nests of try, finally, loops and switches as
// compilers did before Java 6. Local 0 is a hash of the path taken.
type finallyWriter struct {
	*rand.Rand
	strings.Builder
	labels int
}

func (w *finallyWriter) printf(format string, args ...any) {
	fmt.Fprintf(&w.Builder, format+"\n", args...)
}

// block writes statements. exit leaves the innermost loop, running the finally blocks on the way.
func (w *finallyWriter) block(depth int, exit string) {
	for range 1 + w.IntN(2) {
		w.labels++
		n := w.labels
		w.printf("iload_0, bipush 31, imul, sipush %d, iadd, istore_0", w.IntN(1000))
		if depth == 0 {
			if w.IntN(4) == 0 {
				w.printf("iconst_1, iload_0, iconst_3, irem, idiv, pop")
			} else if w.IntN(3) == 0 {
				w.printf("iload_0, iconst_5, irem, ifne stay%d, %s, stay%[1]d:", n, exit)
			}
			continue
		}
		switch first, second := 2*depth-1, 2*depth; w.IntN(6) {
		case 0:
			w.printf("iconst_3, istore %d, loop%d: iinc %[1]d -1, iload %[1]d, iflt end%[2]d", first, n)
			w.block(depth-1, fmt.Sprintf("goto loop%d", n))
			w.printf("goto loop%d, end%[1]d:", n)
		case 1:
			w.printf("iload_0, iconst_3, iand, %s, a%d:", strings.ReplaceAll(
				[]string{"tableswitch end# 0 a# b#", "lookupswitch end# 1 a# 3 b#"}[w.IntN(2)], "#", strconv.Itoa(n)), n)
			w.block(depth-1, exit)
			w.printf("b%d: iinc 0 1, end%[1]d:", n)
		case 2:
			w.printf("try%d:", n)
			w.block(depth-1, exit)
			w.printf("tried%d: goto end%[1]d, caught%[1]d: pop, iinc 0 7, end%[1]d:, catch try%[1]d tried%[1]d caught%[1]d java/lang/ArithmeticException", n)
		default:
			w.printf("try%d:", n)
			w.block(depth-1, fmt.Sprintf("goto leave%d", n))
			w.printf("tried%d: jsr finally%[1]d, goto end%[1]d, leave%[1]d: jsr_w finally%[1]d, %s", n, exit)
			w.printf("caught%d: astore %d, jsr finally%[1]d, aload %[2]d, athrow, catch try%[1]d tried%[1]d caught%[1]d", n, first)
			w.printf("finally%d: astore %d", n, second)
			w.block(depth-1, exit)
			w.printf("ret %d, end%d:", second, n)
		}
	}
}

func finallyClass(r *rand.Rand, depth int) []byte {
	w := &finallyWriter{Rand: r}
	w.printf("iconst_1, istore_0, start:")
	w.block(depth, "goto done")
	w.printf("done: iload_0, ireturn, thrown: iload_0, ineg, ireturn, catch start done thrown")
	return oldClass(3, 2*depth+1, w.String())
}

func oldClass(maxStack, maxLocals int, source string) []byte {
	c := classtest.New(49, "T", "java/lang/Object")
	c.Method(cf.AccPublic|cf.AccStatic, "run", "()I", c.Code(maxStack, maxLocals, source))
	return c.Bytes()
}

func onlyMethod(t *testing.T, data []byte) verify.Method {
	t.Helper()
	file, err := cf.Parse(data, cf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return methodsOf(file)[0]
}

// inlined returns a class from oldClass with its subroutines inlined.
func inlined(t *testing.T, data []byte) []byte {
	m := onlyMethod(t, data)
	body, changed, err := verify.InlineSubroutines(m.Pool, m.Code)
	if err != nil {
		t.Fatal(err)
	}
	if !changed {
		return data
	}
	code := cf.ReadCode(body, 0)
	for bci := 0; bci < len(code.Bytecode); bci += cf.LengthAt(code.Bytecode, bci) {
		op, from := cf.Decode(code.Bytecode, bci).Op, cf.Decode(m.Code.Bytecode, verify.OriginalBCI(body, bci)).Op
		if op == cf.OpJsr || op == cf.OpJsrW || op == cf.OpRet || op != from && op != cf.OpAconstNull && !op.Has(cf.FlagBranches) {
			t.Fatalf("%v at %d comes from %v", op, bci, from)
		}
	}
	// The Code attribute is the last thing in the class but for its own empty attribute list.
	attribute := body[:len(body)-2*len(code.Bytecode)]
	start := len(data) - 2 - (12 + len(m.Code.Bytecode) + len(m.Code.Handlers))
	return slices.Concat(data[:start-4], classtest.U2(len(attribute)>>16, len(attribute)), attribute, classtest.U2(0))
}

func TestInlinedCodeRunsAsTheOriginal(t *testing.T) {
	r := rand.New(rand.NewPCG(*mutantSeed, 0))
	// The copies of this subroutine are too far from their callers for goto and ifne.
	originals := [][]byte{oldClass(2, 2, "iconst_0, istore_0, again: jsr s, jsr s, jsr s, iload_0, ireturn,"+
		"s: astore_1,"+strings.Repeat("iinc 0 1,", 5000)+"iload_0, sipush 15000, if_icmpeq again, ret 1")}
	for range 300 {
		originals = append(originals, finallyClass(r, 4))
	}
	l := newLoader(t)
	var classes [][]byte
	for i, original := range originals {
		classes = append(classes, original, inlined(t, original))
		if before, after := l.verdict(original), l.verdict(classes[2*i+1]); before != "ok" || after != "ok" {
			t.Fatalf("program %d: %s; inlined: %s", i, before, after)
		}
	}
	results := askHotSpot(t, "run", t.TempDir(), classes)
	for i := range originals {
		if _, err := strconv.Atoi(results[2*i]); err != nil || results[2*i] != results[2*i+1] {
			t.Errorf("program %d gives %s, but %s once inlined", i, results[2*i], results[2*i+1])
		}
	}
}
