package glue

import (
	"slices"
	"strings"
)

// Type is a type that JNI has a family of functions for.
type Type struct {
	Name string
	Kind byte
}

// Types lists the types in the order of the function table: Object, the primitives, and void.
func Types() []Type {
	return []Type{
		{"Object", 'L'}, {"Boolean", 'Z'}, {"Byte", 'B'}, {"Char", 'C'}, {"Short", 'S'},
		{"Int", 'I'}, {"Long", 'J'}, {"Float", 'F'}, {"Double", 'D'}, {"Void", 'V'},
	}
}

// Primitives lists the types that have arrays of their own.
func Primitives() []Type { return Types()[1:9] }

// FirstFunction is the index of the first function; the entries before it are null.
const FirstFunction = 4

// Functions that only the glue calls.
const (
	Detach = "Detach" // is behind DetachCurrentThread
	Crash  = "Crash"  // takes a signal, the instruction's address and the address that it used
)

// Functions names the entries of a JNIEnv's table: those of the JNI specification's chapter 4,
// and then more that take a JNIEnv*.
func Functions() []string {
	names := make([]string, FirstFunction)
	add := func(list string) { names = append(names, strings.Fields(list)...) }
	each := func(types []Type, patterns ...string) {
		for _, pattern := range patterns {
			for _, t := range types {
				add(strings.ReplaceAll(pattern, "*", t.Name))
			}
		}
	}
	results, values := Types(), Types()[:9]
	add(`GetVersion DefineClass FindClass FromReflectedMethod FromReflectedField ToReflectedMethod
		GetSuperclass IsAssignableFrom ToReflectedField Throw ThrowNew ExceptionOccurred ExceptionDescribe
		ExceptionClear FatalError PushLocalFrame PopLocalFrame NewGlobalRef DeleteGlobalRef DeleteLocalRef
		IsSameObject NewLocalRef EnsureLocalCapacity AllocObject NewObject NewObjectV NewObjectA
		GetObjectClass IsInstanceOf GetMethodID`)
	each(results, "Call*Method Call*MethodV Call*MethodA",
		"CallNonvirtual*Method CallNonvirtual*MethodV CallNonvirtual*MethodA")
	add("GetFieldID")
	each(values, "Get*Field", "Set*Field")
	add("GetStaticMethodID")
	each(results, "CallStatic*Method CallStatic*MethodV CallStatic*MethodA")
	add("GetStaticFieldID")
	each(values, "GetStatic*Field", "SetStatic*Field")
	add(`NewString GetStringLength GetStringChars ReleaseStringChars NewStringUTF GetStringUTFLength
		GetStringUTFChars ReleaseStringUTFChars GetArrayLength NewObjectArray GetObjectArrayElement
		SetObjectArrayElement`)
	each(Primitives(), "New*Array", "Get*ArrayElements", "Release*ArrayElements", "Get*ArrayRegion", "Set*ArrayRegion")
	add(`RegisterNatives UnregisterNatives MonitorEnter MonitorExit GetJavaVM GetStringRegion
		GetStringUTFRegion GetPrimitiveArrayCritical ReleasePrimitiveArrayCritical GetStringCritical
		ReleaseStringCritical NewWeakGlobalRef DeleteWeakGlobalRef ExceptionCheck NewDirectByteBuffer
		GetDirectBufferAddress GetDirectBufferCapacity GetObjectRefType GetModule IsVirtualThread
		GetStringUTFLengthAsLong`)
	return slices.Concat(names, []string{Detach, Crash}, Helpers())
}

// Helpers names the functions that the JDK's libraries import from libjava.so, and that take a JNIEnv*.
func Helpers() []string {
	return strings.Fields(`JNU_ThrowByName JNU_ThrowByNameWithLastError JNU_ThrowByNameWithMessageAndLastError
		JNU_ThrowArrayIndexOutOfBoundsException JNU_ThrowClassNotFoundException JNU_ThrowIllegalArgumentException
		JNU_ThrowInternalError JNU_ThrowIOException JNU_ThrowIOExceptionWithLastError
		JNU_ThrowIOExceptionWithMessageAndLastError JNU_ThrowNullPointerException JNU_ThrowOutOfMemoryError
		JNU_CallMethodByName JNU_CallStaticMethodByName JNU_NewObjectByName JNU_IsInstanceOfByName
		JNU_GetFieldByName JNU_GetStaticFieldByName JNU_SetFieldByName
		JNU_NewStringPlatform JNU_GetStringPlatformChars GetStringPlatformChars JNU_ReleaseStringPlatformChars`)
}

// Results of the functions that return a status.
const (
	OK         = 0
	Failed     = -1
	detached   = -2
	badVersion = -3
	exists     = -5
)

// Version is that of the JNI that the table has.
const Version = 24 << 16

// Versions lists those that a library may ask for.
func Versions() []int32 {
	return []int32{0x10001, 0x10002, 0x10004, 0x10006, 0x10008, 9 << 16, 10 << 16, 19 << 16, 20 << 16, 21 << 16, Version}
}
