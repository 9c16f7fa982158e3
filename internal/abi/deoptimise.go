package abi

// Trap is a speculation of optimised code, and so a reason to deoptimise.
type Trap uint8

// The speculations.
const (
	TrapUnreached Trap = iota // a branch is never taken
	TrapUnlinked              // an instruction that is not yet linked never runs
	TrapNull                  // a reference is not null
	TrapBounds                // an index or a length is in range
	TrapDivide                // a divisor is not zero
	TrapCast                  // a cast or an array store succeeds
	TrapClass                 // an object has a class that the profile saw
	TrapSeenNull              // a cast or a type test never meets null
	TrapHandler               // an exception handler is never entered
	TrapIntrinsic             // a library method is given its usual arguments
	TrapLoop                  // a loop's checks may be made before it
	TrapRandom                // none: the stress mode left
	TrapCount
)

func (t Trap) String() string {
	return [TrapCount]string{
		"unreached", "unlinked", "null", "bounds", "divide", "cast", "class", "seen null", "handler", "intrinsic",
		"loop", "random",
	}[t]
}

// Resume says how a baseline frame goes on after deoptimisation.
type Resume uint8

// The ways to go on.
const (
	ResumeBefore    Resume = iota // runs the instruction
	ResumeAtEntry                 // runs the first instruction, whose handlers do not cover the site
	ResumeAfterCall               // takes the result of the instruction's call
	ResumeThrowing                // throws, from the instruction, what is on its stack or being thrown
	ResumeNever                   // has released its locks and is on its way out
)

// VirtualPresence is the offset of a pretended field, in the header, of an object that optimised code has
// not allocated. If the object has it and it is zero, the object stands for null.
const VirtualPresence = 0
