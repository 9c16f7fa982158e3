package misc

import (
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

// The library asks whether one of HotSpot's archives is in use or being made, and neither is.
//
//java:static jdk/internal/misc/CDS.getCDSConfigStatus()I
func archiveStatus() int32 { return 0 }

//java:static jdk/internal/misc/CDS.getRandomSeedForDumping()J
func seedForDumping() int64 { return 0 }

//java:static jdk/internal/misc/CDS.initializeFromArchive(Ljava/lang/Class;)V
func initialiseFromArchive(t *vm.Thread, class heap.Ref) error {
	return t.InitialiseArchivedClasses(t.MirroredClass(class))
}

//java:static jdk/internal/misc/CDS.defineArchivedModules(Ljava/lang/ClassLoader;Ljava/lang/ClassLoader;)V
func defineArchivedModules(t *vm.Thread) error { return t.DefineArchivedModules() }

//java:unsupported jdk/internal/misc/CDS.logLambdaFormInvoker(Ljava/lang/String;)V HotSpot's class data archives are not used
//java:unsupported jdk/internal/misc/CDS.dumpClassList(Ljava/lang/String;)V HotSpot's class data archives are not used
//java:unsupported jdk/internal/misc/CDS.dumpDynamicArchive(Ljava/lang/String;)V HotSpot's class data archives are not used
//java:unsupported jdk/internal/misc/CDS.needsClassInitBarrier0(Ljava/lang/Class;)Z HotSpot's class data archives are not used
