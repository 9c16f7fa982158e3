package regalloc

import (
	"fmt"
	"strings"

	"github.com/cortadovm/cortado/internal/asm"
)

func nameOf(r asm.Reg) string {
	switch {
	case r == asm.NoReg:
		return "-"
	case r.IsVector():
		return fmt.Sprintf("x%d", r-asm.FirstVector)
	}
	return fmt.Sprintf("r%d", r)
}

func (s *Step) String() string {
	switch s.Kind {
	case Move:
		return fmt.Sprintf("%s = %s (move %s to %s)", nameOf(s.To), nameOf(s.From), s.Value.Name(), s.Owner.Name())
	case Spill:
		return fmt.Sprintf("spill %s from %s", s.Value.Name(), nameOf(s.From))
	case Pass:
		return fmt.Sprintf("argument %d = %s", s.Index, s.Value.Name())
	}
	var args []string
	for i := 0; i < len(s.Value.Args) && !s.Value.Op.IsCall(); i++ {
		args = append(args, nameOf(s.Args[i]))
	}
	operation, _, _ := strings.Cut(s.Value.String(), " @")
	return fmt.Sprintf("%s = %s: b%d %s", nameOf(s.To), strings.Join(args, " "), s.Value.Block.ID, operation)
}
