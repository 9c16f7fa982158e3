package misc

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// vectorRegisterNatives has nothing to do: natives are found by name.
//
//java:static jdk/internal/vm/vector/VectorSupport.registerNatives()I
func vectorRegisterNatives() int32 { return 0 }

// maxLaneCount says that no vector operation is compiled to vector instructions. The library
// then prefers its smallest shape, and runs its scalar code.
//
//java:static jdk/internal/vm/vector/VectorSupport.getMaxLaneCount(Ljava/lang/Class;)I
func maxLaneCount() int32 { return -1 }

// vectorFeatures names the processor features that vector operations use: none.
//
//java:static jdk/internal/vm/vector/VectorSupport.getCPUFeatures()Ljava/lang/String;
func vectorFeatures(t *vm.Thread) (heap.Ref, error) { return t.NewString("") }
