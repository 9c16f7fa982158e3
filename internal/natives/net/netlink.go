package net

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/natives/posix"
)

// link is a network interface, or an alias of one such as eth0:1.
type link struct {
	name     string
	index    int32
	flags    uint32
	mtu      int32
	hardware []byte
	bindings []binding // those of an alias are its parent's too
	parent   *link
	aliases  []*link
}

// binding is an address of an interface.
type binding struct {
	address, broadcast netip.Addr // there may be no broadcast address
	prefixLength       int16
}

// record is a message of the kernel's tables: a fixed part and attributes. See rtnetlink(7).
type record struct {
	fixed      []byte
	attributes map[uint16][]byte
}

func (r record) text(attribute uint16) string { return unix.ByteSliceToString(r.attributes[attribute]) }

// index returns the interface, which is at the same place in ifinfomsg and ifaddrmsg.
func (r record) index() int32 { return int32(binary.NativeEndian.Uint32(r.fixed[4:])) }

func readTable(request int) (records []record, err error) {
	table, err := syscall.NetlinkRIB(request, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(table)
	if err != nil {
		return nil, err
	}
	for _, message := range messages {
		if message.Header.Type != unix.RTM_NEWLINK && message.Header.Type != unix.RTM_NEWADDR {
			continue
		}
		attributes, err := syscall.ParseNetlinkRouteAttr(&message)
		if err != nil {
			return nil, err
		}
		r := record{fixed: message.Data, attributes: map[uint16][]byte{}}
		for _, attribute := range attributes {
			r.attributes[attribute.Attr.Type] = attribute.Value
		}
		records = append(records, r)
	}
	return records, nil
}

// readLinks returns the interfaces, and their addresses, newest first as HotSpot lists them.
func readLinks() (links []*link, err error) {
	interfaces, err := readTable(unix.RTM_GETLINK)
	if err != nil {
		return nil, err
	}
	byIndex := map[int32]*link{}
	for _, r := range slices.Backward(interfaces) {
		l := &link{name: r.text(unix.IFLA_IFNAME), index: r.index(), flags: binary.NativeEndian.Uint32(r.fixed[8:]), hardware: r.attributes[unix.IFLA_ADDRESS]}
		if mtu := r.attributes[unix.IFLA_MTU]; mtu != nil {
			l.mtu = int32(binary.NativeEndian.Uint32(mtu))
		}
		links, byIndex[l.index] = append(links, l), l
	}
	addresses, err := readTable(unix.RTM_GETADDR)
	for _, r := range slices.Backward(addresses) {
		if l := byIndex[r.index()]; l != nil {
			l.bind(r)
		}
	}
	return links, err
}

func (l *link) bind(r record) {
	// On a point-to-point link, IFA_ADDRESS is the other end.
	address, valid := netip.AddrFromSlice(r.attributes[unix.IFA_LOCAL])
	if !valid {
		if address, valid = netip.AddrFromSlice(r.attributes[unix.IFA_ADDRESS]); !valid {
			return
		}
	}
	b := binding{address: posix.WithScope(address, uint32(l.index)), prefixLength: int16(r.fixed[1])}
	if address.Is4() && l.flags&unix.IFF_BROADCAST != 0 {
		broadcast, _ := netip.AddrFromSlice(r.attributes[unix.IFA_BROADCAST])
		b.broadcast = cmp.Or(broadcast, netip.IPv4Unspecified())
	}
	l.bindings = append(l.bindings, b)

	if label := r.text(unix.IFA_LABEL); label != "" && label != l.name {
		i := slices.IndexFunc(l.aliases, func(alias *link) bool { return alias.name == label })
		if i < 0 {
			i = len(l.aliases)
			l.aliases = append(l.aliases, &link{name: label, index: l.index, flags: l.flags, mtu: l.mtu, hardware: l.hardware, parent: l})
		}
		l.aliases[i].bindings = append(l.aliases[i].bindings, b)
	}
}
