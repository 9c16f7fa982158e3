package classview_test

import (
	"bufio"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/classview"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
	"github.com/cortadovm/cortado/internal/vm"
)

// TestAgreesWithJavap compares the constants, instructions and handlers of every class in java.base.
func TestAgreesWithJavap(t *testing.T) {
	var names []string
	var subjects []classview.Subject
	for r := range jdktest.Image(t).Resources() {
		if name, ok := strings.CutSuffix(r.Name(), ".class"); ok && r.Module() == "java.base" && name != "module-info" {
			subject, _, err := classview.NewSubject(name)
			if err != nil {
				t.Fatal(err)
			}
			names, subjects = append(names, "jrt:/java.base/"+r.Name()), append(subjects, subject)
		}
	}
	javap := startJavap(t, names)
	path, err := classpath.Open(nil)
	if err != nil {
		t.Fatal(err)
	}
	classes, lines := 0, 0
	compare := func(c *classview.Class) error {
		if c.Structure == nil || c.Error != "" {
			return fmt.Errorf("%s is not linked: %s", c.Name, c.Error)
		}
		ours, theirs := listing(c), javap.nextClass()
		for i := range max(len(ours), len(theirs)) {
			if i >= min(len(ours), len(theirs)) || ours[i] != theirs[i] {
				return fmt.Errorf("%s has %q, and javap %q", c.Name, ours[i:min(i+2, len(ours))], theirs[i:min(i+2, len(theirs))])
			}
		}
		classes, lines = classes+1, lines+len(ours)
		return nil
	}
	tool := inspect.Tool{Main: func(t *vm.Thread) error { return classview.Show(t, path, subjects, compare) }}
	if err := cortado.Run(inspect.WithTool(t.Context(), tool), cortado.Config{Env: []string{"CORTADO_CACHE=off"}}, "java"); err != nil {
		t.Fatal(err)
	}
	if t.Logf("%d classes agree, in %d constants, instructions and handlers", classes, lines); classes < 5000 {
		t.Error("java.base has more classes than that")
	}
}

// listing returns a class in javap's notation.
func listing(c *classview.Class) (lines []string) {
	kinds := strings.Fields("- getField getStatic putField putStatic invokeVirtual invokeStatic invokeSpecial newInvokeSpecial invokeInterface")
	for _, constant := range c.Pool.Constants {
		value := string(constant.Value)
		switch refs := constant.Refs; {
		case constant.Tag == "Utf8":
			value = escapeAsJavap(value)
		case constant.Tag == "MethodHandle":
			value = fmt.Sprintf("%d:#%d", slices.Index(kinds, strings.Fields(value)[0]), refs[0])
		case constant.Bootstrap != nil:
			value = fmt.Sprintf("#%d:#%d", *constant.Bootstrap, refs[0])
		case constant.Tag == "NameAndType":
			value = fmt.Sprintf("#%d:#%d", refs[0], refs[1])
		case len(refs) == 2:
			value = fmt.Sprintf("#%d.#%d", refs[0], refs[1])
		case len(refs) == 1:
			value = fmt.Sprintf("#%d", refs[0])
		}
		lines = append(lines, constantLine(strconv.Itoa(int(constant.Index)), constant.Tag, value))
	}
	for _, m := range c.Methods {
		if m.Code == nil {
			continue
		}
		for _, line := range m.Code.Lines {
			for _, in := range line.Instructions {
				if widened, ok := strings.CutPrefix(in.Op, "wide "); ok {
					in.Op = widened + "_w"
				} else if in.Op == "invokedynamic" {
					in.Operands += ", 0"
				}
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d: %s %s", in.Offset, in.Op, in.Operands)))
			}
		}
		for _, h := range m.Code.Handlers {
			lines = append(lines, fmt.Sprint(h.Start, " ", h.End, " ", h.Target, " ", h.Type))
		}
	}
	return lines
}

// constantLine compares floating-point numbers by value, since Go and Java spell them differently.
func constantLine(index, tag, value string) string {
	if bits, ok := map[string]int{"Float": 32, "Double": 64}[tag]; ok {
		if number, err := strconv.ParseFloat(value, bits); err == nil {
			value = strconv.FormatFloat(number, 'x', -1, bits)
		}
	}
	return strings.TrimRight("#"+index+" "+tag+" "+value, " ")
}

func escapeAsJavap(text string) string {
	var out strings.Builder
	units := classfile.DecodeUTF16(text)
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if utf16.IsSurrogate(r) {
			if r = '?'; i+1 < len(units) && utf16.DecodeRune(rune(units[i]), rune(units[i+1])) != unicode.ReplacementChar {
				r, i = utf16.DecodeRune(rune(units[i]), rune(units[i+1])), i+1
			}
		}
		if at := strings.IndexRune("\t\n\r\b\f\"'\\", r); at >= 0 {
			out.WriteString(`\` + `tnrbf"'\`[at:at+1])
		} else if unicode.IsControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

type javapOutput struct{ *bufio.Scanner }

func startJavap(t *testing.T, names []string) javapOutput {
	command := exec.CommandContext(t.Context(), jdktest.Tool(t, "java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dstdout.encoding=UTF-8",
		"-m", "jdk.jdeps/com.sun.tools.javap.Main", "-v", "-p")
	command.Args = append(command.Args, names...)
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // the end of the test has killed it, if need be
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, 1<<20)
	return javapOutput{scanner}
}

// nextClass reads up to the brace that closes a class's members.
func (j javapOutput) nextClass() (lines []string) {
	section := ""
	for j.Scan() && j.Text() != "}" {
		line := strings.TrimLeft(j.Text(), " ")
		switch {
		case line == "" || line == "{" || line[0] > '9' && !strings.HasPrefix(line, "stack=") && !strings.HasPrefix(line, "from "):
			section = line
		case section == "Constant pool:":
			index, rest, _ := strings.Cut(line[1:], " = ")
			// A Utf8 constant's text starts in a fixed column, and may itself start with spaces.
			const tagWidth = len("InterfaceMethodref ")
			tag, value := strings.TrimSpace(rest[:min(tagWidth, len(rest))]), rest[min(tagWidth, len(rest)):]
			if tag != "Utf8" {
				value = strings.Fields(value)[0]
			}
			if tag == "Long" || tag == "Float" || tag == "Double" {
				value = value[:len(value)-1]
			}
			lines = append(lines, constantLine(index, tag, value))
		case line[0] > '9': // a heading within a section
		case section == "Code:":
			lines = append(lines, j.instruction(line))
		case section == "Exception table:":
			lines = append(lines, strings.ReplaceAll(strings.Join(strings.Fields(strings.Replace(line, "Class ", "", 1)), " "), "/", "."))
		}
	}
	return lines
}

func (j javapOutput) instruction(line string) string {
	line, _, _ = strings.Cut(line, "//")
	line, isSwitch := strings.CutSuffix(strings.Join(strings.Fields(line), " "), "{")
	var cases []string
	for isSwitch && j.Scan() && strings.TrimSpace(j.Text()) != "}" {
		cases = append(cases, strings.TrimSpace(j.Text()))
	}
	return line + strings.Join(cases, ", ")
}
