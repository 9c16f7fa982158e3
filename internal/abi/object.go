package abi

// Objects and references.
const (
	RefShift        = 3
	RefSize         = 4
	ObjectAlignment = 1 << RefShift
	HeaderSize      = 8

	ArrayLength = 8  // an int32
	ArrayData   = 16 // for every element type
)

// The header is two 32-bit words that are updated independently. The low one has
// the lock state, the age and the class; the high one has the identity hash, which
// is zero until first asked for. A new object's header is its class's [Offset].
const (
	// HeaderLocked is set while a thread owns the monitor. Only lock stacks say which.
	HeaderLocked = 1 << 0
	// HeaderContended is set while threads are queued to enter: the owner must wake one.
	HeaderContended = 1 << 1
	// HeaderWaiters is set while the wait set is not empty.
	HeaderWaiters = 1 << 2

	HeaderAgeShift = 3
	HeaderAgeMask  = 15 << HeaderAgeShift

	// HeaderForwarded, and bits 30 and 31, are the collector's, and clear while Java runs.
	HeaderForwarded = 1 << 7

	// HeaderClassMask leaves the Offset of the object's [Class].
	HeaderClassMask = MetaEnd - ClassAlignment

	HeaderHash = 4 // byte offset of the high word
	HashMask   = 1<<31 - 1
)
