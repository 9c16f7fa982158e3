package threaddump

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// Print returns a dump of the platform threads and of all deadlocks, in the form that the
// tools for jstack's output read. Identity hashes stand in for the addresses of objects.
func Print(t *vm.Thread, synchronizers bool) string {
	defer t.Release(t.Mark())
	threads := Take(t, Request{Choose: IsPlatform, MaxFrames: vm.MaxTraceDepth, Synchronizers: synchronizers})
	p := printer{t: t}
	p.printf("%s\nFull thread dump Cortado:\n", time.Now().Format(time.DateTime))
	for _, d := range threads {
		p.heading(d)
		p.stack(d)
		if synchronizers {
			p.synchronizers(d)
		}
	}
	p.deadlocks(Deadlocks(threads, true))
	return p.text.String()
}

type printer struct {
	t    *vm.Thread
	text strings.Builder
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.text, format, args...) }

// Printable replaces the characters of a program's text that would steer a terminal or break a line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func (p *printer) object(object heap.Ref) string {
	c := p.t.ClassOf(object)
	kind := c.ExternalName()
	if c == p.t.VM().ClassClass() {
		kind += " for " + p.t.MirroredClass(object).ExternalName()
	}
	return fmt.Sprintf("<0x%016x> (a %s)", p.t.IdentityHash(object), Printable(kind))
}

func describeStatus(status vm.ThreadStatus) (activity, state string) {
	switch status {
	case vm.StatusSleeping:
		return "waiting on condition", "TIMED_WAITING (sleeping)"
	case vm.StatusWaiting:
		return "in Object.wait()", "WAITING (on object monitor)"
	case vm.StatusTimedWaiting:
		return "in Object.wait()", "TIMED_WAITING (on object monitor)"
	case vm.StatusParked:
		return "waiting on condition", "WAITING (parking)"
	case vm.StatusTimedParked:
		return "waiting on condition", "TIMED_WAITING (parking)"
	case vm.StatusBlocked:
		return "waiting for monitor entry", "BLOCKED (on object monitor)"
	default:
		return "runnable", "RUNNABLE"
	}
}

func (p *printer) heading(d *Thread) {
	daemon, priority := "", int32(0)
	if d.Daemon {
		daemon = "daemon "
	}
	if holder := vm.Get[heap.Ref](p.t, d.Object.Ref(), "holder"); holder != 0 {
		priority = vm.Get[int32](p.t, holder, "priority")
	}
	activity, state := describeStatus(d.Status)
	p.printf("\n\"%s\" #%d %sprio=%d cpu=%.2fms tid=0x%016x nid=%[2]d %[7]s\n   java.lang.Thread.State: %s\n",
		Printable(d.Name), d.ID, daemon, priority, d.CPU.Seconds()*1000, d.ID, activity, state)
}

func (p *printer) frame(f vm.Frame) {
	line := f.String()
	if module := p.t.VM().ModuleOfClass(f.Method.Class()); module.IsNamed() {
		place := module.Name
		if module.Version != "" {
			place += "@" + module.Version
		}
		line = strings.Replace(line, f.Method.Name()+"(", f.Method.Name()+"("+place+"/", 1)
	}
	p.printf("\tat %s\n", Printable(line))
}

func (p *printer) stack(d *Thread) {
	for depth, f := range d.Frames {
		p.frame(f)
		if awaited := d.Awaited.Ref(); depth == 0 && awaited != 0 {
			verb := "waiting on"
			if d.IsParked() {
				verb = "parking to wait for "
			} else if d.Status == vm.StatusBlocked {
				verb = "waiting to lock"
			}
			p.printf("\t- %s %s\n", verb, p.object(awaited))
		}
		for _, m := range d.Monitors {
			if m.Depth == depth {
				p.printf("\t- locked %s\n", p.object(m.Object.Ref()))
			}
		}
	}
}

func (p *printer) synchronizers(d *Thread) {
	p.printf("\n   Locked ownable synchronizers:\n")
	if len(d.Synchronizers) == 0 {
		p.printf("\t- None\n")
	}
	for _, lock := range d.Synchronizers {
		p.printf("\t- %s\n", p.object(lock.Ref()))
	}
}

func (p *printer) deadlocks(cycles [][]*Thread) {
	for _, cycle := range cycles {
		p.printf("\nFound one Java-level deadlock:\n=============================\n")
		for i, d := range cycle {
			awaited := "waiting to lock monitor 0x%016[1]x (object 0x%016[1]x, a %[2]s)"
			if d.IsParked() {
				awaited = "waiting for ownable synchronizer 0x%016x, (a %s)"
			}
			awaited = fmt.Sprintf(awaited, p.t.IdentityHash(d.Awaited.Ref()), Printable(p.t.ClassOf(d.Awaited.Ref()).ExternalName()))
			p.printf("\"%s\":\n  %s,\n  which is held by \"%s\"\n\n", Printable(d.Name), awaited, Printable(cycle[(i+1)%len(cycle)].Name))
		}
		p.printf("Java stack information for the threads listed above:\n===================================================\n")
		for _, d := range cycle {
			p.printf("\"%s\":\n", Printable(d.Name))
			p.stack(d)
		}
	}
	if len(cycles) == 1 {
		p.printf("\nFound 1 deadlock.\n")
	} else if len(cycles) > 1 {
		p.printf("\nFound %d deadlocks.\n", len(cycles))
	}
	p.printf("\n")
}
