package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// command is a row for two processes. Each is given as words, of which the first is one of the JDK's
// tools, cortado or a bundle.
type command struct {
	name      string
	peer, own string
	prepare   string // cortado's arguments, run once beforehand
	first     bool   // the cache is emptied before each run
	sameText  bool   // both print the same on standard output
	findings  bool   // exit code 1 is an answer
}

func commands() (all []command) {
	const (
		tally   = "count(distinct-values((1(::)to(::)%d)!upper-case(format-integer(.,'w'))))" // (::) stands for a space
		classes = "java.util.regex.Pattern java.util.concurrent.ConcurrentHashMap java.lang.invoke.MethodHandles java.awt.Component javax.swing.JTable"
		linked  = "java.base,java.logging,java.xml,jdk.charsets,jdk.localedata,jdk.zipfs"
	)
	query := func(size int) string {
		return "-cp " + pathOf("Saxon-HE") + " net.sf.saxon.Query !method=text -qs:" + fmt.Sprintf(tally, size)
	}
	all = []command{
		{name: "runtime, beside jlink", peer: "jlink --output out --compress zip-6 --add-modules " + linked, own: "cortado runtime -o out --add-modules " + linked},
		{name: "inspect, a small class", peer: "javap -v -p java.util.Stack", own: "cortado inspect java.util.Stack"},
		{name: "inspect, five large classes", peer: "javap -v -p " + classes, own: "cortado inspect " + classes},
	}
	for _, c := range []struct{ name, path string }{{"a small jar", pathOf("commons-cli")}, {"the Scala compiler", pathOf("scala-compiler", "scala-library", "scala-reflect")}} {
		all = append(all, command{
			name: "check, " + c.name, findings: true,
			peer: "jdeps --multi-release 25 --missing-deps " + strings.ReplaceAll(c.path, ":", " "), own: "cortado check -cp " + c.path,
		})
	}
	for _, p := range []struct{ name, arguments string }{
		{"hello world", "-cp classes Hello"},
		{"ANTLR's usage", "-cp " + pathOf("antlr4", "antlr4-runtime", "antlr3-runtime", "stringtemplate4") + " org.antlr.v4.Tool"},
		{"a small XQuery", query(10)},
		{"a large XQuery", query(300_000)},
	} {
		java, bundle := "java "+p.arguments, "bundle -o app "+p.arguments
		all = append(all,
			command{name: "bundle, first run, " + p.name, peer: java, own: "./app", prepare: bundle, sameText: true, first: true},
			command{name: "bundle, later runs, " + p.name, peer: java, own: "./app", prepare: bundle, sameText: true},
			command{
				name: "trace --all, " + p.name, sameText: true,
				peer: "java -Xlog:class+load,class+init:file=out " + p.arguments, own: "cortado trace --all --output out " + p.arguments,
			},
			command{
				name: "profiles, beside JFR, " + p.name, sameText: true,
				peer: "java -Xlog:jfr*=off -XX:StartFlightRecording:filename=out,settings=profile " + p.arguments,
				own:  "cortado --cpuprofile out --memprofile memory " + p.arguments,
			})
	}
	return all
}

func (b *bench) timeCommands() {
	const warmUps = 3 // fill the cache
	prepared := ""
	for _, c := range commands() {
		if !b.only.MatchString(c.name) {
			continue
		}
		if c.prepare != "" && c.prepare != prepared {
			prepared = c.prepare
			b.run("cortado "+c.prepare, false)
		}
		for i := 0; i < warmUps && !c.first; i++ {
			b.run(c.own, c.findings)
		}
		var peers, owns []time.Duration
		for range b.runs {
			if c.first {
				check(os.RemoveAll(os.Getenv("CORTADO_CACHE")))
			}
			want, peer := b.run(c.peer, false)
			got, own := b.run(c.own, c.findings)
			if c.sameText && !bytes.Equal(got, want) {
				panic(fmt.Sprintf("%s: got %q, want %q", c.name, got, want))
			}
			peers, owns = append(peers, peer), append(owns, own)
		}
		printRow(c.name, median(peers), median(owns))
	}
}

func (b *bench) run(line string, findings bool) (output []byte, took time.Duration) {
	check(os.RemoveAll("out"))
	words := strings.Fields(line)
	if words[0] == "cortado" {
		words[0] = b.cortado
	} else if !strings.HasPrefix(words[0], "./") {
		words[0] = b.tool(words[0])
	}
	start := time.Now()
	output, err := exec.Command(words[0], words[1:]...).Output()
	took = time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok {
		check(err)
	} else if !findings || exit.ExitCode() != 1 {
		panic(fmt.Sprintf("%s: %v\n%s", line, err, exit.Stderr))
	}
	return output, took
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
