package resolver

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/cortadovm/cortado/internal/host"
)

// Error is a failed lookup, in the words of gai_strerror(3).
type Error string

func (e Error) Error() string { return string(e) }

// The failures.
const (
	ErrUnknownName Error = "Name or service not known"
	ErrNoAddress   Error = "No address associated with hostname"
	ErrTemporary   Error = "Temporary failure in name resolution"
)

// Resolver makes lookups for one thread of a VM.
type Resolver struct {
	Config Config
	Host   *host.Host
	Caller host.Caller
}

// Families says which addresses are wanted.
type Families struct{ IPv4, IPv6 bool }

func (f Families) has(address netip.Addr) bool {
	return f.IPv4 && address.Is4() || f.IPv6 && address.Is6()
}

// hosts yields each address in the hosts file, with its names.
func (r Resolver) hosts(yield func(netip.Addr, []string) bool) {
	content, _ := os.ReadFile(r.Config.HostsFile) // a container may have none
	for words := range entries(string(content)) {
		if address, err := netip.ParseAddr(words[0]); err == nil && !yield(address.Unmap().WithZone(""), words[1:]) {
			return
		}
	}
}

// Addresses returns the addresses of a name, of which there is at least one, without repeats.
func (r Resolver) Addresses(name string, families Families) (found []netip.Addr, err error) {
	add := func(addresses ...netip.Addr) {
		for _, address := range addresses {
			if families.has(address) && !slices.Contains(found, address) {
				found = append(found, address)
			}
		}
	}
	isName := func(other string) bool { return strings.EqualFold(other, strings.TrimSuffix(name, ".")) }
	for address, names := range r.hosts {
		if slices.ContainsFunc(names, isName) {
			add(address)
		}
	}
	if found == nil && isName("localhost") {
		add(loopback4(), netip.IPv6Loopback()) // RFC 6761 section 6.3
	}
	failure := ErrUnknownName
	for _, candidate := range r.Config.candidates(name) {
		if found != nil {
			break
		}
		addresses, err := r.askForAddresses(candidate, families)
		switch add(addresses...); {
		case err == ErrNoAddress && failure == ErrUnknownName:
			failure = ErrNoAddress
		case err == ErrTemporary:
			failure = ErrTemporary
		}
	}
	if found == nil {
		return nil, failure
	}
	return found, nil
}

// candidates returns the absolute names that a name may stand for, in order.
func (c Config) candidates(name string) (names []string) {
	if strings.HasSuffix(name, ".") {
		return []string{name}
	}
	for _, domain := range c.Search {
		if domain = strings.Trim(domain, "."); domain != "" {
			names = append(names, name+"."+domain+".")
		}
	}
	if strings.Count(name, ".") >= c.Dots {
		return slices.Insert(names, 0, name+".")
	}
	return append(names, name+".")
}

// askForAddresses asks for both families at once.
func (r Resolver) askForAddresses(name string, families Families) (addresses []netip.Addr, err error) {
	var records4, records6 []dnsmessage.Resource
	var err4, err6 error
	var group sync.WaitGroup
	if families.IPv6 {
		group.Go(func() { records6, err6 = r.ask(name, dnsmessage.TypeAAAA) })
	}
	if families.IPv4 {
		records4, err4 = r.ask(name, dnsmessage.TypeA)
	}
	group.Wait()
	for _, record := range append(records4, records6...) {
		switch body := record.Body.(type) {
		case *dnsmessage.AResource:
			addresses = append(addresses, netip.AddrFrom4(body.A))
		case *dnsmessage.AAAAResource:
			addresses = append(addresses, netip.AddrFrom16(body.AAAA))
		}
	}
	if addresses == nil {
		return nil, cmp.Or(err4, err6, error(ErrNoAddress))
	}
	return addresses, nil
}

// Name returns the name of an address.
func (r Resolver) Name(address netip.Addr) (string, error) {
	for listed, names := range r.hosts {
		if listed == address {
			return names[0], nil
		}
	}
	records, err := r.ask(reverseName(address), dnsmessage.TypePTR)
	for _, record := range records {
		if body, ok := record.Body.(*dnsmessage.PTRResource); ok {
			return strings.TrimSuffix(body.PTR.String(), "."), nil
		}
	}
	return "", cmp.Or(err, error(ErrUnknownName))
}

// reverseName follows RFC 1035 section 3.5 and RFC 3596 section 2.5.
func reverseName(address netip.Addr) string {
	format, domain := func(b byte) string { return fmt.Sprintf("%x.%x.", b&15, b>>4) }, "ip6.arpa."
	if address.Is4() {
		format, domain = func(b byte) string { return fmt.Sprintf("%d.", b) }, "in-addr.arpa."
	}
	for _, b := range address.AsSlice() {
		domain = format(b) + domain
	}
	return domain
}
