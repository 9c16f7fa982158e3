package code

// ForeignFrame describes the frames of a [Foreign] blob, and is its only table. The blob's
// Method, if it has one, is the native method that it stands for.
type ForeignFrame struct {
	// References is how many words at the bottom of the frame hold references.
	References uint32
	// Upcall says that C code called the frame, and cannot take an exception from it.
	Upcall bool
}

// ForeignFrame returns the description of a [Foreign] blob's frames.
func (b *Blob) ForeignFrame() ForeignFrame { return Table[ForeignFrame](b, 0)[0] }
