#include <jni.h>

#define E (*env)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Main_##name(JNIEnv *env, jclass main, ##__VA_ARGS__)

static jclass mainClass;
static jfieldID valueField;
static jmethodID nextMethod, constructor;

NATIVE(void, prepare) {
	mainClass = E->NewGlobalRef(env, main);
	valueField = E->GetFieldID(env, main, "value", "I");
	nextMethod = E->GetMethodID(env, main, "next", "(I)I");
	constructor = E->GetMethodID(env, main, "<init>", "()V");
}

NATIVE(jint, add, jint a, jint b) { return a + b; }
NATIVE(jint, locked, jint a) { return a; }
NATIVE(jobject, second, jobject a, jobject b, jlong c, jdouble d, jint e, jint f, jint g) { return b; }
NATIVE(jint, field, jobject object) { return E->GetIntField(env, object, valueField); }
NATIVE(jint, direct, jobject buffer) { return *(char *)E->GetDirectBufferAddress(env, buffer); }
NATIVE(jstring, newString, jboolean ascii) { return E->NewStringUTF(env, ascii ? "a column of a result set" : "une colonne d'un r\xc3\xa9sultat"); }
NATIVE(jbyteArray, newArray) { return E->NewByteArray(env, 32); }
NATIVE(jobject, newObject) { return E->NewObject(env, mainClass, constructor); }
NATIVE(jint, callBack, jobject object, jint x) { return E->CallIntMethod(env, object, nextMethod, x); }
NATIVE(void, globalReference, jobject object) { E->DeleteGlobalRef(env, E->NewGlobalRef(env, object)); }
NATIVE(void, fail) { E->ThrowNew(env, E->FindClass(env, "java/lang/IllegalStateException"), "failed"); }

NATIVE(jint, lookUp, jobject object) {
	return E->GetIntField(env, object, E->GetFieldID(env, E->GetObjectClass(env, object), "value", "I"));
}

NATIVE(jint, critical, jbyteArray array) {
	jbyte *elements = E->GetPrimitiveArrayCritical(env, array, NULL);
	jint first = elements[0]++;
	E->ReleasePrimitiveArrayCritical(env, array, elements, 0);
	return first;
}

NATIVE(jint, elements, jbyteArray array) {
	jbyte *elements = E->GetByteArrayElements(env, array, NULL);
	jint first = elements[0]++;
	E->ReleaseByteArrayElements(env, array, elements, 0);
	return first;
}

NATIVE(jint, region, jbyteArray array) {
	jbyte buffer[64];
	E->GetByteArrayRegion(env, array, 0, sizeof buffer, buffer);
	return buffer[0];
}

NATIVE(jint, chars, jstring text) {
	const char *chars = E->GetStringUTFChars(env, text, NULL);
	jint first = chars[0];
	E->ReleaseStringUTFChars(env, text, chars);
	return first;
}

struct point { double x, y; };

int add(int a, int b) { return a + b; }
struct point mirror(struct point p) { return (struct point){p.y, p.x}; }
int apply(int (*f)(int), int x) { return f(x); }
