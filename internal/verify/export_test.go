package verify

import "github.com/cortadovm/cortado/internal/classfile"

// DeclaredFrame is an entry of a StackMapTable, with each slot as 'L' for a
// reference, '-' for top, or 'p' for a primitive.
type DeclaredFrame struct {
	BCI           int
	Locals, Stack []byte
}

// DeclaredFrames decodes the stack map of a valid method.
func DeclaredFrames(method Method) []DeclaredFrame {
	m := &machine{}
	m.start("", method)
	m.markInstructions()
	letters := func(slots []vtype) (out []byte) {
		for _, t := range slots {
			switch {
			case t.isReference():
				out = append(out, byte(classfile.Reference))
			case t == top:
				out = append(out, '-')
			default:
				out = append(out, 'p')
			}
		}
		return out
	}
	var frames []DeclaredFrame
	for _, f := range new(stackMapReader).read(m) {
		frames = append(frames, DeclaredFrame{f.bci, letters(f.locals), letters(f.stack)})
	}
	return frames
}
