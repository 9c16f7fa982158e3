package methodarea

import (
	"iter"

	"github.com/cortadovm/cortado/internal/classfile"
)

// Traits are properties of a member that the VM derives, mostly from the annotations
// of trusted classes.
type Traits uint16

// The traits.
const (
	Hidden Traits = 1 << iota // left out of stack traces
	CallerSensitive
	ForceInline
	DontInline
	LambdaForm
	IntrinsicCandidate
	ChangesCurrentThread
	Scoped
	ReservedStack
	Stable
	SignaturePolymorphic // JVMS 2.9.3
)

// Has reports whether any of the traits in mask is set.
func (t Traits) Has(mask Traits) bool { return t&mask != 0 }

func (c *Class) traitsOf(attributes classfile.Attributes) (traits Traits) {
	for annotation := range c.annotations(attributes) {
		switch annotation {
		case "Ljdk/internal/vm/annotation/Hidden;":
			traits |= Hidden
		case "Ljdk/internal/reflect/CallerSensitive;":
			traits |= CallerSensitive
		case "Ljdk/internal/vm/annotation/ForceInline;":
			traits |= ForceInline
		case "Ljdk/internal/vm/annotation/DontInline;":
			traits |= DontInline
		case "Ljava/lang/invoke/LambdaForm$Compiled;":
			traits |= LambdaForm
		case "Ljdk/internal/vm/annotation/IntrinsicCandidate;":
			traits |= IntrinsicCandidate
		case "Ljdk/internal/vm/annotation/ChangesCurrentThread;":
			traits |= ChangesCurrentThread
		case "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;":
			traits |= Scoped
		case "Ljdk/internal/vm/annotation/ReservedStackAccess;":
			traits |= ReservedStack
		case "Ljdk/internal/vm/annotation/Stable;":
			traits |= Stable
		}
	}
	return traits
}

func (c *Class) annotatedWith(attributes classfile.Attributes, wanted string) bool {
	for annotation := range c.annotations(attributes) {
		if annotation == wanted {
			return true
		}
	}
	return false
}

// annotations yields the descriptors of the annotations that the VM may honour.
func (c *Class) annotations(attributes classfile.Attributes) iter.Seq[string] {
	return func(yield func(string) bool) {
		if c.Trusted {
			c.Pool().AnnotationTypes(attributes)(yield)
		}
	}
}
