// Interfaces times each way of using Cortado, other than the plain command, beside the JDK's way of
// doing the same job. It needs the Debian packages that the file packages lists.
//
//	go run ./benchmarks/interfaces [-only REGEXP] bin/cortado
//
// The Go API and package jdbc are those that it was built with.
package main

import (
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/jdk"
)

//go:embed *.java
var sources embed.FS

type bench struct {
	cortado string
	jdk     jdk.JDK
	only    *regexp.Regexp
	runs    int
}

func main() {
	only := flag.String("only", "", "time only the rows that match")
	runs := flag.Int("runs", 5, "timed runs of each command, of which the median counts")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: interfaces [-only REGEXP] [-runs N] CORTADO")
	}
	b := bench{cortado: must(filepath.Abs(flag.Arg(0))), jdk: must(jdk.Find("")), only: must(regexp.Compile(*only)), runs: *runs}
	scratch := must(os.MkdirTemp("", "interfaces"))
	defer func() { check(os.RemoveAll(scratch)) }()
	check(os.Chdir(scratch))
	check(os.Setenv("CORTADO_JDK", b.jdk.Home))
	check(os.Setenv("CORTADO_CACHE", filepath.Join(scratch, "cache")))
	check(os.CopyFS(".", sources))
	b.run("javac -d classes -cp "+libraries+" Hello.java Peer.java", false)
	fmt.Println("| Job | JDK | Cortado | Speed |\n|---|--:|--:|--:|")
	b.timeCommands()
	b.timeJobs()
}

func (b *bench) tool(name string) string { return filepath.Join(b.jdk.Home, "bin", name) }

// pathOf returns a class path of Debian's jars.
func pathOf(names ...string) string {
	return "/usr/share/java/" + strings.Join(names, ".jar:/usr/share/java/") + ".jar"
}

func printRow(name string, peer, own time.Duration) {
	fmt.Printf("| %s | %s | %s | %.2fx |\n", name, threeDigits(peer), threeDigits(own), float64(peer)/float64(own))
}

func threeDigits(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// check panics, so that the scratch folder is removed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
