package net

import (
	"net/netip"
	"slices"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host/resolver"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

const unknownHost = "java/net/UnknownHostException"

//java:static java/net/InetAddress.isIPv4Available()Z
func hasIPv4(t *vm.Thread) (bool, error) {
	stacks, err := posix.ProtocolStacks(t)
	return stacks.IPv4, err
}

//java:static java/net/InetAddress.isIPv6Supported()Z
func hasIPv6(t *vm.Thread) (bool, error) {
	stacks, err := posix.ProtocolStacks(t)
	return stacks.IPv6, err
}

//java:native java/net/Inet4AddressImpl.getLocalHostName()Ljava/lang/String;
//java:native java/net/Inet6AddressImpl.getLocalHostName()Ljava/lang/String;
func localHostName(t *vm.Thread) (heap.Ref, error) { return t.NewString(hostName()) }

func resolve[T any](t *vm.Thread, lookup func(resolver.Resolver) (T, error)) (T, error) {
	r := resolver.Resolver{Host: t.VM().Host(), Caller: posix.Uninterruptible(t)}
	return posix.Wait(t, func() (T, error) {
		r.Config = resolver.SystemConfig()
		return lookup(r)
	})
}

// The characteristics of InetAddressResolver.LookupPolicy.
const (
	wantsIPv4 = 1 << iota
	wantsIPv6
	ipv4First
	ipv6First
)

//java:native java/net/Inet4AddressImpl.lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;
func addresses4(t *vm.Thread, this, name heap.Ref) (heap.Ref, error) {
	return addresses(t, this, name, wantsIPv4)
}

//java:native java/net/Inet6AddressImpl.lookupAllHostAddr(Ljava/lang/String;I)[Ljava/net/InetAddress;
func addresses(t *vm.Thread, _, name heap.Ref, policy int32) (heap.Ref, error) {
	if name.IsNull() {
		return 0, t.Throw(vm.NullPointerException, "host argument is null")
	}
	text, held := t.GoString(name), t.Hold(name)
	found, err := resolve(t, func(r resolver.Resolver) ([]netip.Addr, error) {
		return r.Addresses(text, resolver.Families{IPv4: policy&wantsIPv4 != 0, IPv6: policy&wantsIPv6 != 0})
	})
	if err != nil {
		return 0, t.Throwf(unknownHost, "%s: %v", text, err)
	}
	switch {
	case policy&ipv4First != 0:
		slices.SortStableFunc(found, func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	case policy&ipv6First != 0:
		slices.SortStableFunc(found, func(a, b netip.Addr) int { return b.BitLen() - a.BitLen() })
	}
	return posix.NewArray(t, posix.InetAddress, found, func(t *vm.Thread, address netip.Addr) (heap.Ref, error) {
		return posix.NewNamedAddress(t, held, address)
	})
}

//java:native java/net/Inet4AddressImpl.getHostByAddr([B)Ljava/lang/String;
//java:native java/net/Inet6AddressImpl.getHostByAddr([B)Ljava/lang/String;
func nameOf(t *vm.Thread, _, bytes heap.Ref) (heap.Ref, error) {
	address := posix.AddressIn(t, bytes)
	name, err := resolve(t, func(r resolver.Resolver) (string, error) { return r.Name(address) })
	if err != nil {
		return 0, t.Throw(unknownHost, "")
	}
	return t.NewString(name)
}
