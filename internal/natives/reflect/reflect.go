// Package reflect has the natives of core reflection: java.lang.reflect, jdk.internal.reflect,
// and the part of java.lang.Class that describes a class file.
//
// The slot of a Method, Constructor or Field is the member's index in its class.
package reflect

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// MethodOf returns the method of a java.lang.reflect.Method or Constructor.
func MethodOf(t *vm.Thread, executable heap.Ref) *vm.Method {
	return &t.MirroredClass(vm.Get[heap.Ref](t, executable, "clazz")).Methods()[vm.Get[int32](t, executable, "slot")]
}

// FieldOf returns the field of a java.lang.reflect.Field.
func FieldOf(t *vm.Thread, field heap.Ref) *vm.Field {
	return &t.MirroredClass(vm.Get[heap.Ref](t, field, "clazz")).Fields()[vm.Get[int32](t, field, "slot")]
}

// IsTrustedFinal reports whether not even reflection may change a field.
func IsTrustedFinal(f *vm.Field) bool {
	return f.IsFinal() && (f.IsStatic() || f.Class().IsHidden() || isRecord(f.Class()))
}

// declared returns the class of a mirror, and keeps it loaded until the native returns.
// It is nil for arrays and primitive types, which have no class file.
func declared(t *vm.Thread, mirror heap.Ref) *vm.Class {
	if c := t.MirroredClass(mirror); c.HasFile() {
		t.Hold(mirror)
		return c
	}
	return nil
}

// described is declared for the class file that is in force, which an agent may have replaced.
func described(t *vm.Thread, mirror heap.Ref) *vm.Class {
	if c := declared(t, mirror); c != nil {
		return c.Latest()
	}
	return nil
}

// attributeBytes returns the body of an attribute of annotations as a byte[], or null if there is none.
func attributeBytes(t *vm.Thread, c *vm.Class, list classfile.Attributes, name string) (heap.Ref, error) {
	body, ok := c.Pool().Attribute(list, name)
	if !ok {
		return 0, nil
	}
	body, err := t.ReflectedAnnotations(c, name, body)
	if err != nil {
		return 0, err
	}
	return t.NewBytes(body)
}

// genericSignature returns the Signature attribute as a String, or null if there is none.
func genericSignature(t *vm.Thread, c *vm.Class, list classfile.Attributes) (heap.Ref, error) {
	if signature, ok := c.Pool().Signature(list); ok {
		return t.NewName(signature)
	}
	return 0, nil
}
