#include <jni.h>

JNIEXPORT jint JNICALL Java_Wrapped_found(JNIEnv *env, jclass class, jint n) { return 2 * n; }

static jint registered(JNIEnv *env, jclass class, jint n) { return 3 * n; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JNINativeMethod method = {"registered", "(I)I", registered};
    (*env)->RegisterNatives(env, (*env)->FindClass(env, "Wrapped"), &method, 1);
    return JNI_VERSION_1_8;
}
