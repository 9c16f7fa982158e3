// Package jni lets Java code call C: through JNI, through java.lang.foreign, and in the JDK's own
// libraries for images and fonts. Import it for its effect, which holds for every VM of the process:
//
//	import _ "github.com/cortadovm/cortado/jni"
//
// It needs no cgo, but the program is then linked dynamically, against glibc. Without it a program
// can be fully static, and loading a library is an UnsatisfiedLinkError. docs/native.md has the details.
package jni

import (
	"github.com/cortadovm/cortado/internal/natives"
	"github.com/cortadovm/cortado/jni/internal/linker"
	_ "github.com/cortadovm/cortado/jni/internal/quickstart"
)

func init() { natives.EnableC(linker.Decide) }
