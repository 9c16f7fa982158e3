package report

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/cortadovm/cortado/internal/classfile"
	"golang.org/x/sys/unix"
)

// Any Java string comes out printable, and JSON gives it back.
func TestTextSurvivesJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	edges := []uint16{0, '\n', 0x1b, '"', '\\', 'u', '<', 0x7f, 0x9b, 0xe9, 0x2028, 0x202e, 0xd83d, 0xde00, 0xdb40, 0xdc01, 0xfffd}
	for range 5000 {
		units := make([]uint16, random.IntN(8))
		for i := range units {
			if units[i] = edges[random.IntN(len(edges))]; random.IntN(4) == 0 {
				units[i] = uint16(random.Uint32())
			}
		}
		want := string(utf16.Decode(units))
		for _, text := range []string{classfile.EncodeUTF16(units), want} {
			encoded, err := json.Marshal(Text(text))
			var got string
			if err != nil || json.Unmarshal(encoded, &got) != nil || got != want ||
				strings.ContainsFunc(string(encoded)+Printable(text), func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Fatalf("%04x is %s in JSON (%v) and prints as %q", units, encoded, err, Printable(text))
			}
		}
	}
}

func TestColourOnlyOnATerminal(t *testing.T) {
	t.Setenv("TERM", "xterm")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	open := func(path string) *os.File {
		file, err := os.OpenFile(path, os.O_RDWR|unix.O_NOCTTY, 0)
		must(err)
		t.Cleanup(func() { must(file.Close()) })
		return file
	}
	master := open("/dev/ptmx")
	must(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	must(err)
	terminal := open("/dev/pts/" + strconv.Itoa(number))
	pipeOut, pipeIn, err := os.Pipe()
	must(err)
	defer func() { must(errors.Join(pipeOut.Close(), pipeIn.Close())) }()
	for _, c := range []struct {
		in, out       *os.File
		noColor, want string
	}{{terminal, master, "", "\x1b[1;31m\\u001b\x1b[m"}, {terminal, master, "1", `\u001b`}, {pipeIn, pipeOut, "", `\u001b`}} {
		t.Setenv("NO_COLOR", c.noColor)
		must(NewPrinter(c.in).Put(Bad, "%s", "\x1b").Flush())
		got := make([]byte, 100)
		if n, err := c.out.Read(got); err != nil || string(got[:n]) != c.want {
			t.Errorf("%s got %q, not %q: %v", c.in.Name(), got[:n], c.want, err)
		}
	}
}
