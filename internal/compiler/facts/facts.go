// Package facts is all that the optimiser knows of a VM.
//
// A [Recorder] answers the optimiser's questions, and writes down as a [Fact] each answer
// that a later moment, or a later run, might give differently. Code is right for as long as
// its facts hold. [World.Bind] tests them and fills the code's roots when it is installed,
// whether it was just compiled or was saved by an earlier run.
//
// Answers that follow from class structures alone need no fact, since a structure keeps its
// Offset from run to run. Nor do profiles, which only guide guesses that the code tests.
package facts

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// Kind says what a [Fact] states.
type Kind uint8

// The facts about classes. Subject is a class, or for Current and SiteTarget a method.
const (
	// Mentions always holds. It names an unloadable class whose Offset the code has.
	Mentions Kind = iota
	Loaded
	Initialised
	// Resolves: the Class constant number Detail resolves, or would, to Answer.
	Resolves
	// Names: Subject's loader maps the name of Answer to Answer.
	Names
	// Links: the field or method reference number Detail resolves, or would, without an error.
	Links
	// Leaf: Subject has no loaded subclass.
	Leaf
	// Unique: on every loaded subtype that can have instances, the method Detail selects Answer.
	Unique
	// Current: no redefinition has replaced the method Subject.
	Current
	// SiteTarget: the abi.DynamicSite at Detail in the method's profile is linked to the method Answer.
	SiteTarget
)

// The facts about constants. Each says how to reach a value, and what it is: for an object, its
// class in Answer, or zero for null; for a primitive, its Bits. A constant is named by the number
// of its fact, and its fact comes after those that it is reached through.
const (
	// Static is the static field Subject.
	Static Kind = iota + SiteTarget + 1
	// Literal is the loadable constant number Detail of the class Subject. If that is a
	// String, it is pending only until it is resolved, which has no visible effect.
	Literal
	// Mirror is the java.lang.Class of Subject.
	Mirror
	// Appendix is that of the abi.DynamicSite at Detail in the profile of the method Subject.
	Appendix
	// Member is what lies Detail bytes into the constant Subject.
	Member
	// Target is a Member that a call site may change.
	Target
	// Same and Distinct compare the constants Subject and Detail.
	Same
	Distinct
)

// Fact is a flat record, which can be saved as it is.
type Fact struct {
	Bits    uint64
	Subject abi.Offset
	Detail  uint32
	Answer  abi.Offset
	// Root is a root of the compiled method, which is given the constant when the code is installed.
	Root abi.Offset
	Kind Kind
	Type classfile.Kind // of a constant
	_    [6]byte
}

func (k Kind) String() string {
	return [...]string{
		"mentions", "loaded", "initialised", "resolves", "names", "links", "leaf", "unique", "current", "site target",
		"static", "literal", "mirror", "appendix", "member", "target", "same", "distinct",
	}[k]
}

func (f Fact) String() string {
	return fmt.Sprintf("%s(%#x, %#x) = %#x %#x", f.Kind, f.Subject, f.Detail, f.Answer, f.Bits)
}

// Verdict says whether a fact is true.
type Verdict uint8

// The verdicts, from best to worst.
const (
	Holds   Verdict = iota
	Pending         // not yet, but it may come true
	False
)
