// Package pack writes runtime zips and bundles, in the formats of package unpack.
package pack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// library is what there is to know of a JDK's modules.
type library struct {
	requires map[string][]string // has every module
	owners   map[string]string   // by package
}

func readLibrary(image *jimage.Image) (*library, error) {
	l := &library{requires: map[string][]string{}, owners: map[string]string{}}
	for r := range image.Resources() {
		if name := r.Name(); name == "module-info.class" {
			data, err := image.Read(r)
			if err == nil {
				l.requires[r.Module()], err = classfile.RequiredModules(slices.Clone(data))
			}
			if err != nil {
				return nil, fmt.Errorf("module %s: %w", r.Module(), err)
			}
		} else if r.IsClass() {
			l.owners[methodarea.PackageOf(name)] = r.Module()
		}
	}
	return l, nil
}

// companions returns the modules that provide the services behind a module or a class. Nothing
// names them, and without them a program gets other answers and no error: dates in the wrong
// language, or no compiler. Taking every provider of every service would bring the whole JDK.
func companions(user string) []string {
	switch user {
	case "java.base":
		return []string{"java.logging", "jdk.charsets", "jdk.localedata", "jdk.zipfs"}
	case "java.compiler":
		return []string{"jdk.compiler"}
	case "java.management":
		return []string{"java.management.rmi", "jdk.management"}
	case "java.naming":
		return []string{"jdk.naming.dns", "jdk.naming.rmi"}
	case "java.security.jgss":
		return []string{"jdk.security.auth", "jdk.security.jgss"}
	case "java/util/spi/ToolProvider":
		return []string{"jdk.compiler", "jdk.jartool", "jdk.jdeps"}
	case "javax/security/auth/login/LoginContext":
		return []string{"jdk.security.auth"}
	case "java/net/Socket", "java/nio/channels/SocketChannel":
		return []string{"jdk.net"}
	}
	return nil
}

func (l *library) has(module string) bool {
	_, ok := l.requires[module]
	return ok
}

// resolve returns the modules for a program that names some, with those that the user adds and omits.
func (l *library) resolve(named map[string]bool, add, omit []string) (map[string]bool, error) {
	all := slices.Sorted(maps.Keys(l.requires))
	if slices.Contains(add, "ALL-SYSTEM") || slices.Contains(add, "ALL-DEFAULT") {
		add = all
	}
	for _, module := range slices.Concat(add, omit) {
		if !l.has(module) {
			return nil, fmt.Errorf("the JDK has no module %q; it has %s", module, strings.Join(all, ", "))
		}
	}
	if slices.Contains(omit, "java.base") {
		return nil, errors.New("nothing runs without java.base")
	}
	chosen := map[string]bool{}
	var isOmitted func(module string) bool
	isOmitted = func(module string) bool {
		return slices.Contains(omit, module) || slices.ContainsFunc(l.requires[module], isOmitted)
	}
	var choose func(module string)
	choose = func(module string) {
		if l.has(module) && !chosen[module] && !isOmitted(module) {
			chosen[module] = true
			for _, needed := range slices.Concat(l.requires[module], companions(module)) {
				choose(needed)
			}
		}
	}
	for _, module := range slices.Concat([]string{"java.base"}, add, slices.Collect(maps.Keys(named))) {
		choose(module)
	}
	for _, module := range add {
		if !chosen[module] && len(add) < len(all) {
			return nil, fmt.Errorf("%s is to be added, but it is or it requires a module that is to be omitted", module)
		}
	}
	return chosen, nil
}

// leftOut returns the contents of [unpack.LeftOutEntry].
func (l *library) leftOut(chosen map[string]bool) []byte {
	packages := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(l.owners)) {
		if module := l.owners[name]; !chosen[module] {
			packages[module] = append(packages[module], name)
		}
	}
	var text []byte
	for _, module := range slices.Sorted(maps.Keys(packages)) {
		text = fmt.Appendln(text, module, strings.Join(packages[module], " "))
	}
	return text
}
