// Mbeans reads an attribute of the MBeans of another JVM, over JMX.
//
//	go run ./examples/mbeans 127.0.0.1:9010 'java.lang:type=MemoryPool,*' Type
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cortadovm/cortado"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: mbeans host:port pattern attribute")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	err := run(ctx, os.Args[1], os.Args[2], os.Args[3], os.Stdout)
	if cancel(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address, pattern, attribute string, out io.Writer) error {
	vm, err := cortado.New(ctx, cortado.Config{})
	if err != nil {
		return err
	}
	defer vm.Close() //nolint:errcheck // nothing was changed

	url, err := vm.New(ctx, "javax.management.remote.JMXServiceURL", "service:jmx:rmi:///jndi/rmi://"+address+"/jmxrmi")
	if err != nil {
		return err
	}
	connector, err := vm.Call(ctx, "javax.management.remote.JMXConnectorFactory.connect", url)
	if err != nil {
		return err
	}
	defer connector.Call(ctx, "close") //nolint:errcheck // a courtesy to the server
	server, err := connector.Call(ctx, "getMBeanServerConnection")
	if err != nil {
		return err
	}
	query, err := vm.New(ctx, "javax.management.ObjectName", pattern)
	if err != nil {
		return err
	}
	found, err := server.Call(ctx, "queryNames", query, nil)
	if err != nil {
		return err
	}
	names, err := cortado.As[[]cortado.Value](found)
	if err != nil {
		return err
	}
	var lines []string
	for _, name := range names {
		value, err := server.Call(ctx, "getAttribute", name, attribute)
		if err != nil {
			return err
		}
		lines = append(lines, fmt.Sprintf("%q: %q\n", name, value))
	}
	slices.Sort(lines)
	_, err = io.WriteString(out, strings.Join(lines, ""))
	return err
}
