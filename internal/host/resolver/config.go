// Package resolver looks up host names as the C library does with "hosts: files dns".
//
// It stands in for package net, which links the C library whenever cgo is available, and
// whose sockets would not belong to a VM.
package resolver

import (
	"iter"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"
)

// Config says where names are looked up.
type Config struct {
	HostsFile string
	Servers   []netip.AddrPort
	Search    []string
	Dots      int // a name with fewer is tried in the search domains first
	Timeout   time.Duration
	Attempts  int
}

// SystemConfig reads the system's settings. See resolv.conf(5).
func SystemConfig() Config {
	content, _ := os.ReadFile("/etc/resolv.conf") // without it the defaults hold
	return parseConfig(string(content))
}

func parseConfig(content string) Config {
	const dnsPort = 53
	c := Config{HostsFile: "/etc/hosts", Dots: 1, Timeout: 5 * time.Second, Attempts: 2}
	for words := range entries(content) {
		switch words[0] {
		case "nameserver":
			if address, err := netip.ParseAddr(words[1]); err == nil {
				c.Servers = append(c.Servers, netip.AddrPortFrom(address, dnsPort))
			}
		case "domain", "search":
			c.Search = words[1:]
		case "options":
			for _, option := range words[1:] {
				c.setOption(option)
			}
		}
	}
	if c.Servers == nil {
		c.Servers = []netip.AddrPort{netip.AddrPortFrom(loopback4(), dnsPort)}
	}
	return c
}

func (c *Config) setOption(option string) {
	name, text, _ := strings.Cut(option, ":")
	switch value, err := strconv.Atoi(text); {
	case err != nil:
	case name == "ndots":
		c.Dots = value
	case name == "timeout":
		c.Timeout = time.Duration(min(max(value, 1), 30)) * time.Second
	case name == "attempts":
		c.Attempts = min(max(value, 1), 5)
	}
}

// entries yields the words of each line that has at least two, without comments.
func entries(content string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(content) {
			if comment := strings.IndexAny(line, "#;"); comment >= 0 {
				line = line[:comment]
			}
			if words := strings.Fields(line); len(words) > 1 && !yield(words) {
				return
			}
		}
	}
}

func loopback4() netip.Addr { return netip.AddrFrom4([4]byte{127, 0, 0, 1}) }
