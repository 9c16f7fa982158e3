// Package gclog writes the log of collections that -Xlog asks for: decorated lines, in a
// stream or in files that rotate.
package gclog

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Config describes one log. The standard streams are the destinations "stdout" and "stderr".
type Config struct {
	Destination string
	Decorators  []string
	// A file that has reached FileSize becomes one of FileCount archives, unless either is zero.
	FileCount, FileSize uint64
}

type moment struct {
	now    time.Time
	uptime time.Duration
}

const isoTime = "2006-01-02T15:04:05.000-0700"

// decorators are in the order of a line, whatever their order in the option.
var decorators = [...]struct {
	name, short string
	text        func(moment) string
}{
	{"time", "t", func(m moment) string { return m.now.Format(isoTime) }},
	{"utctime", "utc", func(m moment) string { return m.now.UTC().Format(isoTime) }},
	{"uptime", "u", func(m moment) string { return fmt.Sprintf("%.3fs", m.uptime.Seconds()) }},
	{"timemillis", "tm", func(m moment) string { return fmt.Sprint(m.now.UnixMilli(), "ms") }},
	{"uptimemillis", "um", func(m moment) string { return fmt.Sprint(m.uptime.Milliseconds(), "ms") }},
	{"timenanos", "tn", func(m moment) string { return fmt.Sprint(m.now.UnixNano(), "ns") }},
	{"uptimenanos", "un", func(m moment) string { return fmt.Sprint(m.uptime.Nanoseconds(), "ns") }},
	{"hostname", "hn", func(moment) string { name, _ := os.Hostname(); return name }},
	{"pid", "p", func(moment) string { return strconv.Itoa(os.Getpid()) }},
	{"tid", "ti", func(moment) string { return strconv.Itoa(os.Getpid()) }}, // collections have no thread of their own
	{"level", "l", func(moment) string { return "info" }},
	{"tags", "tg", func(moment) string { return "gc" }},
}

// Decorator returns the full name of a decorator, or "" if there is no such thing.
func Decorator(name string) string {
	for _, d := range decorators {
		if name == d.name || name == d.short {
			return d.name
		}
	}
	return ""
}

// Log is an open log. It is not safe for concurrent use.
type Log struct {
	config  Config
	started time.Time
	out     io.Writer
	file    *os.File // nil for a stream
	written uint64
}

// Open starts a log for a VM. In a file's name, %p stands for the process and %t for the time.
func Open(config Config, started time.Time, stdout, stderr io.Writer) (*Log, error) {
	l := &Log{config: config, started: started}
	switch config.Destination {
	case "stdout":
		l.out = stdout
	case "stderr":
		l.out = stderr
	default:
		l.config.Destination = strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", started.Format("2006-01-02_15-04-05")).Replace(config.Destination)
		if err := l.startFile(); err != nil {
			return nil, fmt.Errorf("start the log of collections: %w", err)
		}
	}
	return l, nil
}

func (l *Log) startFile() error {
	path := l.config.Destination
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && l.config.FileCount > 0 {
		if err := os.Rename(path, l.oldestArchive()); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o666)
	if err == nil {
		err = l.Close()
		l.file, l.out, l.written = file, file, 0
	}
	return err
}

func (l *Log) oldestArchive() (oldest string) {
	var changed time.Time
	for n := range l.config.FileCount {
		path := fmt.Sprintf("%s.%0*d", l.config.Destination, len(strconv.FormatUint(l.config.FileCount-1, 10)), n)
		info, err := os.Stat(path)
		if err != nil {
			return path
		}
		if oldest == "" || info.ModTime().Before(changed) {
			oldest, changed = path, info.ModTime()
		}
	}
	return oldest
}

// Print adds a line.
func (l *Log) Print(text string) error {
	now, prefix := time.Now(), ""
	for _, d := range decorators {
		if slices.Contains(l.config.Decorators, d.name) {
			prefix += "[" + d.text(moment{now, now.Sub(l.started)}) + "]"
		}
	}
	n, err := fmt.Fprintln(l.out, strings.TrimPrefix(prefix+" "+text, " "))
	if l.written += uint64(n); l.file != nil && min(l.config.FileCount, l.config.FileSize) > 0 && l.written >= l.config.FileSize {
		l.written = 0 // so that a failure is not met again at each line
		return cmp.Or(err, l.startFile())
	}
	return err
}

// Close closes the log's file, if it has one.
func (l *Log) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}
