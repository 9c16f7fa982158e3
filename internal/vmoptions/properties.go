package vmoptions

import (
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/vm"
)

// The class library reads module options from properties, which -D may not set.
const modulePrefix = "jdk.module."

type moduleOption struct{ name, property string }

// repeatedModuleOptions add up, as properties numbered from 0.
var repeatedModuleOptions = [...]moduleOption{
	{"--add-modules", "addmods"},
	{"--add-reads", "addreads"},
	{"--add-exports", "addexports"},
	{"--add-opens", "addopens"},
	{"--patch-module", "patch"},
	{"--enable-native-access", "enable.native.access"},
}

var singleModuleOptions = [...]moduleOption{
	{"--module-path", "path"},
	{"--upgrade-module-path", "upgrade.path"},
	{"--limit-modules", "limitmods"},
	{"--illegal-native-access", "illegal.native.access"},
}

// directMemoryProperty is set by -XX:MaxDirectMemorySize only.
const directMemoryProperty = "sun.nio.MaxDirectMemorySize"

// setProperty appends: of two properties with one key, the VM keeps the later.
func (p *parser) setProperty(key, value string) {
	p.VM.Properties = append(p.VM.Properties, vm.Property{Key: key, Value: value})
}

// define handles the text after -D.
func (p *parser) define(definition string) {
	switch key, value, _ := strings.Cut(definition, "="); {
	case isReserved(key):
		p.warn("Ignoring system property options whose names match the '-Djdk.module.*'. names that are reserved for internal use.")
	case key != directMemoryProperty:
		p.setProperty(key, value)
	}
}

func isReserved(key string) bool {
	rest, ok := strings.CutPrefix(key, modulePrefix)
	if !ok {
		return false
	}
	for _, option := range append(repeatedModuleOptions[:], singleModuleOptions[:]...) {
		if rest == option.property || strings.HasPrefix(rest, option.property+".") {
			return true
		}
	}
	return false
}

func (p *parser) parseModuleOption(name, value string) (handled bool, err error) {
	if name == "--patch-module" && !strings.Contains(value, "=") {
		return true, invalid("Missing '=' in --patch-module specification")
	}
	for i, option := range repeatedModuleOptions {
		if name == option.name {
			p.setProperty(modulePrefix+option.property+"."+strconv.Itoa(p.repeats[i]), value)
			p.repeats[i]++
			return true, nil
		}
	}
	for _, option := range singleModuleOptions {
		if name == option.name {
			p.setProperty(modulePrefix+option.property, value)
			return true, nil
		}
	}
	return false, nil
}
