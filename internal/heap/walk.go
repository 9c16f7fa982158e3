package heap

import "github.com/cortadovm/cortado/internal/abi"

// Walk calls visit for every object, including dead ones that are not yet collected.
// The world must be stopped.
func (h *Heap) Walk(visit func(Ref)) {}

var _ = abi.CardSize
