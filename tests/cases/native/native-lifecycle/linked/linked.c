#include <jni.h>

JNIEXPORT jboolean JNICALL Java_Main_findsItsVM(JNIEnv *env, jclass main) {
	JavaVM *own, *found[2];
	jsize count;
	(*env)->GetJavaVM(env, &own);
	return JNI_GetCreatedJavaVMs(found, 2, &count) == JNI_OK && count == 1 && found[0] == own;
}
