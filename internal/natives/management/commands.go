package management

import (
	"fmt"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/heapdump"
	"github.com/cortadovm/cortado/internal/natives/threaddump"
	"github.com/cortadovm/cortado/internal/vm"
)

// command is a diagnostic command, as jcmd and the DiagnosticCommand bean know it.
type command struct {
	name, description, impact string
	option, optionDescription string // its one switch, if it has any
	run                       func(t *vm.Thread, option bool) (string, error)
}

func commands() []command {
	return []command{
		{"GC.class_histogram", "Count the objects of each class.", "High", "-all", "Count unreachable objects too", classHistogram},
		{"GC.run", "Run a full collection.", "Medium", "", "", func(t *vm.Thread, _ bool) (string, error) {
			t.Collect("Diagnostic Command")
			return "", nil
		}},
		{"GC.run_finalization", "Run the pending finalizers.", "Medium", "", "", func(t *vm.Thread, _ bool) (string, error) {
			_, err := t.CallStatic("java/lang/System", "runFinalization", "()V")
			return "", err
		}},
		{"Thread.print", "Show every platform thread's stack.", "Medium", "-l", "Show java.util.concurrent locks",
			func(t *vm.Thread, locks bool) (string, error) { return threaddump.Print(t, locks), nil }},
		{"VM.system_properties", "Show the system properties.", "Low", "", "", func(t *vm.Thread, _ bool) (string, error) {
			text, err := t.CallStatic("jdk/internal/vm/VMSupport", "serializePropertiesToByteArray", "()[B")
			if err != nil {
				return "", err
			}
			return string(vm.Elements[byte](t, text.Ref())), nil
		}},
		{"VM.uptime", "Show how long the VM has run.", "Low", "", "", func(t *vm.Thread, _ bool) (string, error) {
			return fmt.Sprintf("%.3f s\n", time.Since(t.VM().Started()).Seconds()), nil
		}},
	}
}

func classHistogram(t *vm.Thread, unreachable bool) (string, error) {
	return heapdump.FormatHistogram(heapdump.Histogram(t, !unreachable)), nil
}

//java:native com/sun/management/internal/HotSpotDiagnostic.dumpHeap0(Ljava/lang/String;Z)V
func dumpHeap(t *vm.Thread, _, path heap.Ref, live bool) error {
	if _, err := heapdump.WriteFile(t, t.GoString(path), live); err != nil {
		return t.Throw(vm.IOException, err.Error())
	}
	return nil
}

func findCommand(t *vm.Thread, name string) (command, error) {
	for _, c := range commands() {
		if c.name == name {
			return c, nil
		}
	}
	return command{}, t.Throw(vm.IllegalArgumentException, "Unknown diagnostic command")
}

// setCommandNotification has nothing to switch: the set of commands never changes.
//
//java:native com/sun/management/internal/DiagnosticCommandImpl.setNotificationEnabled(Z)V
func setCommandNotification() {}

//java:native com/sun/management/internal/DiagnosticCommandImpl.getDiagnosticCommands()[Ljava/lang/String;
func getCommands(t *vm.Thread) (heap.Ref, error) {
	return newArray(t, "java/lang/String", commands(), func(c command) (heap.Ref, error) { return t.NewString(c.name) })
}

const commandInfoClass = "com/sun/management/internal/DiagnosticCommandInfo"

func (c command) describe(t *vm.Thread) (heap.Ref, error) {
	s := scope{t: t}
	options := s.hold(func() (heap.Ref, error) { return t.Construct("java/util/ArrayList", "()V") })
	if c.option != "" {
		name, description, kind, preset := s.text(c.option), s.text(c.optionDescription), s.text("BOOLEAN"), s.text("false")
		option, err := s.construct("com/sun/management/internal/DiagnosticCommandArgumentInfo",
			"(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V",
			value(name), value(description), value(kind), value(preset), vm.Bool(false), vm.Bool(true), vm.Bool(false), vm.Int(-1))
		if s.err = err; err == nil {
			_, s.err = t.CallMethod(options.Ref(), "add", "(Ljava/lang/Object;)Z", vm.Object(option))
		}
	}
	name, description, impact := s.text(c.name), s.text(c.description), s.text(c.impact)
	return s.construct(commandInfoClass, "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V",
		value(name), value(description), value(impact), vm.Bool(true), value(options))
}

//java:native com/sun/management/internal/DiagnosticCommandImpl.getDiagnosticCommandInfo([Ljava/lang/String;)[Lcom/sun/management/internal/DiagnosticCommandInfo;
func getCommandInfo(t *vm.Thread, _, names heap.Ref) (heap.Ref, error) {
	return newArray(t, commandInfoClass, t.GoStrings(names), func(name string) (heap.Ref, error) {
		c, err := findCommand(t, name)
		if err != nil {
			return 0, err
		}
		return c.describe(t)
	})
}

//java:native com/sun/management/internal/DiagnosticCommandImpl.executeDiagnosticCommand(Ljava/lang/String;)Ljava/lang/String;
func executeCommand(t *vm.Thread, _, line heap.Ref) (heap.Ref, error) {
	text, help := strings.CutPrefix(t.GoString(line), "help ")
	name, arguments, _ := strings.Cut(text, " ")
	c, err := findCommand(t, name)
	if err != nil {
		return 0, err
	}
	if help {
		return t.NewString(fmt.Sprintf("%s\n%s\n\nImpact: %s\n\nSyntax: %[1]s %[4]s\n", c.name, c.description, c.impact, c.option))
	}
	option := false
	for _, argument := range strings.Fields(arguments) {
		key, setting, _ := strings.Cut(argument, "=")
		if key != c.option {
			return 0, t.Throwf(vm.IllegalArgumentException, "Unknown argument '%s' in diagnostic command.", key)
		}
		option = setting != "false"
	}
	if text, err = c.run(t, option); err != nil {
		return 0, err
	}
	return t.NewString(text)
}
