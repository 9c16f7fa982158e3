package net

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

const networkInterface = "java/net/NetworkInterface"

// visibleLinks returns the interfaces that have addresses of the protocols in use.
func visibleLinks(t *vm.Thread) ([]*link, error) {
	stacks, err := posix.ProtocolStacks(t)
	if err != nil {
		return nil, err
	}
	links, err := posix.Call(t, readLinks)
	links = slices.DeleteFunc(links, func(l *link) bool {
		l.bindings = slices.DeleteFunc(l.bindings, func(b binding) bool { return b.address.Is6() && !stacks.IPv6 })
		return len(l.bindings) == 0
	})
	return links, posix.Throw(t, posix.SocketException, err)
}

// findLink returns the first interface or alias that matches, or nil.
func findLink(t *vm.Thread, matches func(*link) bool) (*link, error) {
	links, err := visibleLinks(t)
	for _, l := range links {
		links = append(links, l.aliases...)
	}
	if i := slices.IndexFunc(links, matches); i >= 0 {
		return links[i], nil
	}
	return nil, err
}

func named(t *vm.Thread, name heap.Ref) func(*link) bool {
	text := t.GoString(name)
	return func(l *link) bool { return l.name == text }
}

func boundTo(t *vm.Thread, address heap.Ref) func(*link) bool {
	wanted := posix.AddressOf(t, address).WithZone("")
	return func(l *link) bool {
		return slices.ContainsFunc(l.bindings, func(b binding) bool { return b.address.WithZone("") == wanted })
	}
}

func findInterface(t *vm.Thread, matches func(*link) bool) (heap.Ref, error) {
	l, err := findLink(t, matches)
	if l == nil {
		return 0, err
	}
	return newInterface(t, l)
}

func newInterface(t *vm.Thread, l *link) (heap.Ref, error) {
	object, err := t.Construct(networkInterface, "()V")
	if err != nil {
		return 0, err
	}
	this := t.Hold(object)
	vm.Set(t, object, "index", l.index)
	vm.Set(t, object, "virtual", l.parent != nil)
	for _, field := range [...]string{"name", "displayName"} {
		if err := posix.SetField(t, this, field, l.name, (*vm.Thread).NewString); err != nil {
			return 0, err
		}
	}
	newAddress := func(t *vm.Thread, b binding) (heap.Ref, error) {
		address, err := posix.NewAddress(t, b.address)
		if err == nil && b.address.Is6() && !b.address.Is4In6() {
			vm.Set(t, vm.Get[heap.Ref](t, address, "holder6"), "scope_ifname", this.Ref())
		}
		return address, err
	}
	if err := setArray(t, this, "addrs", posix.InetAddress, l.bindings, newAddress); err != nil {
		return 0, err
	}
	if err := setArray(t, this, "bindings", interfaceAddress, l.bindings, func(t *vm.Thread, b binding) (heap.Ref, error) {
		return newInterfaceAddress(t, b, newAddress)
	}); err != nil {
		return 0, err
	}
	err = setArray(t, this, "childs", networkInterface, l.aliases, func(t *vm.Thread, alias *link) (heap.Ref, error) {
		child, err := newInterface(t, alias)
		if err == nil {
			vm.Set(t, child, "parent", this.Ref())
		}
		return child, err
	})
	return this.Ref(), err
}

func setArray[T any](t *vm.Thread, object vm.Handle, field, component string, values []T, convert func(*vm.Thread, T) (heap.Ref, error)) error {
	return posix.SetField(t, object, field, values, func(t *vm.Thread, values []T) (heap.Ref, error) {
		return posix.NewArray(t, component, values, convert)
	})
}

const interfaceAddress = "java/net/InterfaceAddress"

func newInterfaceAddress(t *vm.Thread, b binding, newAddress func(*vm.Thread, binding) (heap.Ref, error)) (heap.Ref, error) {
	object, err := t.Construct(interfaceAddress, "()V")
	if err != nil {
		return 0, err
	}
	this := t.Hold(object)
	vm.Set(t, object, "maskLength", b.prefixLength)
	if err = posix.SetField(t, this, "address", b, newAddress); err == nil && b.broadcast.IsValid() {
		err = posix.SetField(t, this, "broadcast", b.broadcast, posix.NewAddress)
	}
	return this.Ref(), err
}

//java:static java/net/NetworkInterface.getAll()[Ljava/net/NetworkInterface;
func allInterfaces(t *vm.Thread) (heap.Ref, error) {
	links, err := visibleLinks(t)
	if len(links) == 0 {
		return 0, err
	}
	return posix.NewArray(t, networkInterface, links, newInterface)
}

//java:static java/net/NetworkInterface.getByName0(Ljava/lang/String;)Ljava/net/NetworkInterface;
func interfaceNamed(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	return findInterface(t, named(t, name))
}

//java:static java/net/NetworkInterface.getByIndex0(I)Ljava/net/NetworkInterface;
func interfaceAt(t *vm.Thread, index int32) (heap.Ref, error) {
	return findInterface(t, func(l *link) bool { return l.index == index })
}

//java:static java/net/NetworkInterface.getByInetAddress0(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;
func interfaceWith(t *vm.Thread, address heap.Ref) (heap.Ref, error) {
	return findInterface(t, boundTo(t, address))
}

//java:static java/net/NetworkInterface.boundInetAddress0(Ljava/net/InetAddress;)Z
func isBound(t *vm.Thread, address heap.Ref) (bool, error) {
	l, err := findLink(t, boundTo(t, address))
	return l != nil, err
}

// current returns the present state of an interface that Java has seen.
func current(t *vm.Thread, name heap.Ref) (link, error) {
	l, err := findLink(t, named(t, name))
	switch {
	case err != nil:
		return link{}, err
	case l == nil:
		return link{}, posix.Throw(t, posix.SocketException, unix.ENODEV)
	}
	return *l, nil
}

func hasFlags(t *vm.Thread, name heap.Ref, flags uint32) (bool, error) {
	l, err := current(t, name)
	return l.flags&flags == flags, err
}

//java:static java/net/NetworkInterface.isUp0(Ljava/lang/String;I)Z
func isUp(t *vm.Thread, name heap.Ref, _ int32) (bool, error) {
	return hasFlags(t, name, unix.IFF_UP|unix.IFF_RUNNING)
}

//java:static java/net/NetworkInterface.isLoopback0(Ljava/lang/String;I)Z
func isLoopback(t *vm.Thread, name heap.Ref, _ int32) (bool, error) {
	return hasFlags(t, name, unix.IFF_LOOPBACK)
}

//java:static java/net/NetworkInterface.isP2P0(Ljava/lang/String;I)Z
func isPointToPoint(t *vm.Thread, name heap.Ref, _ int32) (bool, error) {
	return hasFlags(t, name, unix.IFF_POINTOPOINT)
}

//java:static java/net/NetworkInterface.supportsMulticast0(Ljava/lang/String;I)Z
func supportsMulticast(t *vm.Thread, name heap.Ref, _ int32) (bool, error) {
	return hasFlags(t, name, unix.IFF_MULTICAST)
}

//java:static java/net/NetworkInterface.getMTU0(Ljava/lang/String;I)I
func mtu(t *vm.Thread, name heap.Ref, _ int32) (int32, error) {
	l, err := current(t, name)
	return l.mtu, err
}

// hardwareAddress returns null for an address of zeros, such as the loopback interface has.
//
//java:static java/net/NetworkInterface.getMacAddr0([BLjava/lang/String;I)[B
func hardwareAddress(t *vm.Thread, _, name heap.Ref, _ int32) (heap.Ref, error) {
	l, err := current(t, name)
	var address [6]byte
	if copy(address[:], l.hardware); address == [6]byte{} {
		return 0, err
	}
	return t.NewBytes(address[:])
}
