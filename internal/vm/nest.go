package vm

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/classfile"
)

// NestHost returns the host of a class's nest (JVMS 5.4.4). A class whose claim fails is its own.
func (t *Thread) NestHost(c *Class) (*Class, error) {
	cell := (*uint32)(&c.State().NestHost)
	if atomic.LoadUint32(cell) == 0 {
		host, err := t.claimedNestHost(c)
		if err != nil {
			if t.Threw(err, "java/lang/VirtualMachineError") || errors.Is(err, ErrHalted) {
				return nil, t.raise(err)
			}
			t.Catch()
			host = c
		}
		atomic.CompareAndSwapUint32(cell, 0, uint32(host.Self))
	}
	return t.vm.area.Class(c.State().NestHost), nil
}

func (t *Thread) claimedNestHost(c *Class) (*Class, error) {
	index := c.Pool().NestHost(c.Attributes)
	if index == 0 {
		return c, nil
	}
	host, err := t.ResolveClass(c, index)
	if err != nil || !host.Hosts(c) {
		return c, err
	}
	return host, nil
}

// AreNestmates reports whether two classes have one nest host.
func (t *Thread) AreNestmates(a, b *Class) (bool, error) {
	first, err := t.NestHost(a)
	if err != nil {
		return false, err
	}
	second, err := t.NestHost(b)
	return first == second, err
}

// nestNote explains, after a refusal of access, why two classes are not the nestmates that they claim to be.
func (t *Thread) nestNote(access classfile.Access, from, holder *Class) string {
	var faults []string
	for _, c := range []*Class{from, holder} {
		if access.Has(classfile.AccPrivate) && c.State().NestHost == c.Self && !c.IsHidden() && c.Pool().NestHost(c.Attributes) != 0 {
			faults = append(faults, t.nestFault(c))
		}
	}
	if faults == nil {
		return ""
	}
	return ", (" + strings.Join(faults, ", ") + ")"
}

// nestFault says why a class's claim of a nest host has failed. Resolving the host again gives the same outcome.
func (t *Thread) nestFault(c *Class) string {
	index := c.Pool().NestHost(c.Attributes)
	host, err := t.ResolveClass(c, index)
	if err != nil {
		reason := err.Error()
		if errors.Is(err, ErrThrown) {
			reason = t.Summarise(t.Catch())
		}
		return fmt.Sprintf("Nest host resolution of %s with host %s failed: %s", c.ExternalName(), c.Pool().ClassName(index), reason)
	}
	reason := "current type is not listed as a nest member"
	if !host.SamePackage(c) {
		reason = "types are in different packages"
	} else if host.IsArray() {
		reason = "host is not an instance class"
	}
	return fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
		c.ExternalName(), t.loaderNameOf(c), host.ExternalName(), t.loaderNameOf(host), reason)
}
