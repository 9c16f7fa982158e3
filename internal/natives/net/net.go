// Package net has the natives of java.net and sun.net: names, addresses and interfaces.
// Sockets themselves are in package channels.
package net

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// initIDs has nothing to prepare: fields are found by name when they are used.
//
//java:static java/net/InetAddress.init()V
//java:static java/net/Inet4Address.init()V
//java:static java/net/Inet6Address.init()V
//java:static java/net/NetworkInterface.init()V
func initIDs() {}

// hasDesktopProxies is false, as HotSpot's is where GNOME's libraries are absent. The library
// then uses only the proxy properties, and never asks for the desktop's settings.
//
//java:static sun/net/spi/DefaultProxySelector.init()Z
func hasDesktopProxies() bool { return false }

//java:unsupported sun/net/spi/DefaultProxySelector.getSystemProxies(Ljava/lang/String;Ljava/lang/String;)[Ljava/net/Proxy; GNOME's settings need its C libraries

// ephemeralPorts returns the range that the system picks from, or -1 if it does not say.
func ephemeralPorts() (lowest, highest int32) {
	content, _ := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range")
	if _, err := fmt.Sscan(string(content), &lowest, &highest); err != nil {
		return -1, -1
	}
	return lowest, highest
}

//java:static sun/net/PortConfig.getLower0()I
func lowestPort() int32 {
	port, _ := ephemeralPorts()
	return port
}

//java:static sun/net/PortConfig.getUpper0()I
func highestPort() int32 {
	_, port := ephemeralPorts()
	return port
}

func hostName() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

//java:static sun/net/dns/ResolverConfigurationImpl.fallbackDomain0()Ljava/lang/String;
func localDomain(t *vm.Thread) (heap.Ref, error) {
	if _, domain, found := strings.Cut(hostName(), "."); found {
		return t.NewString(domain)
	}
	return 0, nil
}
