package reflect

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// initNative has nothing to prepare.
//
//java:static java/io/ObjectStreamClass.initNative()V
func initNative() {}

// hasStaticInitializer initialises the class, as HotSpot does in looking for the method.
//
//java:static java/io/ObjectStreamClass.hasStaticInitializer(Ljava/lang/Class;)Z
func hasStaticInitializer(t *vm.Thread, class heap.Ref) (bool, error) {
	c := declared(t, class)
	if c == nil {
		return false, nil
	}
	return c.DeclaredMethod(methodarea.Sign("<clinit>", "()V")) != nil, t.Initialise(c)
}
