package resolver

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/cortadovm/cortado/internal/host"
)

func answer(query []byte, overTCP bool) []byte {
	var m dnsmessage.Message
	if m.Unpack(query) != nil {
		return nil
	}
	q := m.Questions[0]
	add := func(body dnsmessage.ResourceBody) {
		m.Answers = append(m.Answers, dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: body})
	}
	m.Response = true
	switch name := q.Name.String(); {
	case name == "web.corp.test." && q.Type == dnsmessage.TypeA, name == "big.test." && overTCP:
		add(&dnsmessage.AResource{A: [4]byte{192, 0, 2, 1}})
	case name == "web.corp.test.":
		add(&dnsmessage.AAAAResource{AAAA: netip.MustParseAddr("2001:db8::1").As16()})
	case name == "1.2.0.192.in-addr.arpa.":
		add(&dnsmessage.PTRResource{PTR: dnsmessage.MustNewName("web.corp.test.")})
	case name == "big.test.":
		m.Truncated = true
	case name == "silent.test.":
		m.ID++
	case name != "empty.test.":
		m.RCode = dnsmessage.RCodeNameError
	}
	reply, _ := m.Pack()
	return reply
}

// serve runs a name server on loopback, with one port for UDP and TCP.
func serve(t *testing.T) netip.AddrPort {
	streams, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = streams.Close() })
	packets, err := net.ListenPacket("udp4", streams.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = packets.Close() })
	go func() {
		buffer := make([]byte, 512)
		for n, from, err := packets.ReadFrom(buffer); err == nil; n, from, err = packets.ReadFrom(buffer) {
			_, _ = packets.WriteTo(answer(buffer[:n], false), from)
		}
	}()
	go func() {
		buffer := make([]byte, 512)
		for c, err := streams.Accept(); err == nil; c, err = streams.Accept() {
			n, _ := c.Read(buffer)
			reply := answer(buffer[2:n], true)
			_, _ = c.Write(binary.BigEndian.AppendUint16(nil, uint16(len(reply))))
			_, _ = c.Write(reply)
			_ = c.Close()
		}
	}()
	return netip.MustParseAddrPort(streams.Addr().String())
}

func TestLookups(t *testing.T) {
	config := parseConfig("; comment\r\nsearch corp.test\r\noptions rotate attempts:1\r\n")
	config.Servers, config.HostsFile = []netip.AddrPort{serve(t)}, filepath.Join(t.TempDir(), "hosts")
	if err := os.WriteFile(config.HostsFile, []byte("192.0.2.9 db.test db # web\n192.0.2.9 db\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := Resolver{Config: config, Host: host.New(host.Config{})}
	defer r.Host.Close() //nolint:errcheck // it has no memory to unmap

	for name, want := range map[string]string{
		"DB":         "[192.0.2.9] <nil>",
		"localhost":  "[127.0.0.1 ::1] <nil>",
		"web":        "[192.0.2.1 2001:db8::1] <nil>",
		"web.":       "[] Name or service not known",
		"big.test":   "[192.0.2.1] <nil>",
		"empty.test": "[] No address associated with hostname",
		"two..dots":  "[] Name or service not known",
	} {
		found, err := r.Addresses(name, Families{IPv4: true, IPv6: true})
		if got := fmt.Sprintf("%v %v", found, err); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for address, want := range map[string]string{"192.0.2.9": "db.test", "192.0.2.1": "web.corp.test", "2001:db8::2": ""} {
		if got, _ := r.Name(netip.MustParseAddr(address)); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	r.Config.Timeout = 10 * time.Millisecond
	if _, err := r.Addresses("silent.test.", Families{IPv4: true}); err != ErrTemporary {
		t.Errorf("a reply to another query gives %v", err)
	}
}
