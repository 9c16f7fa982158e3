// Bench times Cortado beside HotSpot, in interleaved runs of whole processes.
//
//	go run ./tests/bench [-runs N] [-chart FILE] [-cortado "BINARY OPTIONS"] SET_OR_CASE...
//
// "first" is Cortado on a cache that has seen only hello world, "changed" on one
// that has seen the same program with other input, and "repeat" on one that has seen
// the same job. A run that differs from HotSpot's is an error.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/tests/harness"
)

func main() {
	runs := flag.Int("runs", 3, "runs of each column; the table gives their median")
	command := flag.String("cortado", "", "the `command` to time, in place of a fresh build")
	hello := flag.String("hello", "tests/cases/startup/hello", "the `case` that a first run's cache has seen")
	chartFile := flag.String("chart", "", "an SVG `file` to draw the times in")
	flag.Parse()
	if flag.NArg() == 0 || *runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	b := &bench{runs: *runs, command: strings.Fields(*command)}
	err := run(ctx, b, *hello, flag.Args())
	if stop(); err == nil && *chartFile != "" {
		err = os.WriteFile(*chartFile, []byte(chart(b.measured)), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, b *bench, hello string, paths []string) (err error) {
	if b.library, err = jdk.Find(""); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "cortado-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if len(b.command) == 0 {
		binary, err := harness.Build(ctx, b.scratch)
		if err != nil {
			return err
		}
		b.command = []string{binary}
	} else if b.command[0], err = filepath.Abs(b.command[0]); err != nil {
		return err
	}
	cases, err := harness.Load(hello)
	if err != nil {
		return err
	}
	b.hello = cases[0]
	if err := b.hello.Prepare(ctx, b.library); err != nil {
		return err
	}
	var failures []error
	for _, path := range paths {
		failures = append(failures, b.timeSet(ctx, path))
	}
	return errors.Join(failures...)
}

func (b *bench) timeSet(ctx context.Context, path string) error {
	cases, err := harness.Load(path)
	if err != nil {
		return err
	}
	var rows []row
	var failures []error
	printHeading(filepath.Base(path))
	for _, c := range cases {
		measured, err := b.measure(ctx, c)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			fmt.Printf("%-20s failed\n", c.Name)
			failures = append(failures, fmt.Errorf("%s: %w", c.Name, err))
			continue
		}
		measured.print(c.Name)
		rows, b.measured = append(rows, measured), append(b.measured, namedRow{c.Name, measured})
	}
	printMeans(rows)
	return errors.Join(failures...)
}
