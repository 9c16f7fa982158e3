#define _GNU_SOURCE
#include <fcntl.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define E (*env)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Main_##name(JNIEnv *env, jclass main, ##__VA_ARGS__)

static int loads;

static jobject callSystem(JNIEnv *env, const char *name, const char *descriptor, const char *key) {
	jclass system = E->FindClass(env, "java/lang/System");
	jstring text = E->NewStringUTF(env, key);
	return E->CallStaticObjectMethod(env, system, E->GetStaticMethodID(env, system, name, descriptor), text, text);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
	JNIEnv *env;
	(*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_2);
	char behaviour[2];
	E->GetStringUTFRegion(env, callSystem(env, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", "behaviour"), 0, 1, behaviour);
	loads++;
	if (*behaviour == 't') E->ThrowNew(env, E->FindClass(env, "java/lang/IllegalStateException"), "from JNI_OnLoad");
	if (*behaviour == 'p') E->FindClass(env, "Plugin"); // which only the loading class's loader has
	return *behaviour == 'v' ? 0x7f0000 : JNI_VERSION_10;
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved) {
	JNIEnv *env;
	(*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_2);
	callSystem(env, "setProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;", "unloaded");
}

JNIEXPORT jint JNICALL Java_Plugin_loads(JNIEnv *env, jclass plugin) { return loads; }

static void farewell(void) { puts("at exit"); }

NATIVE(void, printAtExit) {
	puts("buffered");
	atexit(farewell);
}

NATIVE(void, block, jobject first) {
	E->CallVoidMethod(env, first, E->GetMethodID(env, E->GetObjectClass(env, first), "run", "()V"));
	for (;;) pause();
}

NATIVE(void, exit, jint code) { exit(code); }
NATIVE(void, fatal) { E->FatalError(env, "gave up"); }

NATIVE(jint, openPipe, jobject writing) {
	int ends[2];
	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK)) return -1;
	E->SetIntField(env, writing, E->GetFieldID(env, E->GetObjectClass(env, writing), "fd", "I"), ends[1]);
	return ends[0];
}

// Returns the count of bytes, or -1 if the other end is still open.
NATIVE(jint, drain, jint reading) {
	char bytes[10];
	jint count = read(reading, bytes, sizeof bytes);
	return read(reading, bytes, sizeof bytes) == 0 ? count : -1;
}
