// Calls every function of JNI but FatalError, which is for native-lifecycle.
#include <jni.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define E (*env)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Main_##name(JNIEnv *env, jclass main, ##__VA_ARGS__)
#define PARAMETERS "(ZBCSIJFDLjava/lang/String;)"
#define PRIMITIVES(X) X(Boolean, jboolean, "Z") X(Byte, jbyte, "B") X(Char, jchar, "C") X(Short, jshort, "S") \
	X(Int, jint, "I") X(Long, jlong, "J") X(Float, jfloat, "F") X(Double, jdouble, "D")

static JavaVM *machine;
static jclass mainClass, baseClass;
static jmethodID sayMethod, showMethod, churnMethod;

static jclass global(JNIEnv *env, const char *name) { return E->NewGlobalRef(env, E->FindClass(env, name)); }

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
	JNIEnv *env;
	if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
	machine = vm;
	mainClass = global(env, "Main");
	baseClass = global(env, "Base");
	sayMethod = E->GetStaticMethodID(env, mainClass, "say", "(Ljava/lang/String;)V");
	showMethod = E->GetStaticMethodID(env, mainClass, "show", "(Ljava/lang/Object;)Ljava/lang/String;");
	churnMethod = E->GetStaticMethodID(env, mainClass, "churn", "()V");
	return JNI_VERSION_24;
}

__attribute__((format(printf, 2, 3))) static void say(JNIEnv *env, const char *format, ...) {
	char line[1000];
	va_list args;
	va_start(args, format);
	vsnprintf(line, sizeof line, format, args);
	va_end(args);
	jstring text = E->NewStringUTF(env, line);
	E->CallStaticVoidMethod(env, mainClass, sayMethod, text);
	E->DeleteLocalRef(env, text);
}

static void churn(JNIEnv *env) { E->CallStaticVoidMethod(env, mainClass, churnMethod); }

// Prints an object, or else the pending exception, which it clears.
static void show(JNIEnv *env, const char *label, jobject object) {
	jthrowable exception = E->ExceptionOccurred(env);
	E->ExceptionClear(env);
	jstring text = E->CallStaticObjectMethod(env, mainClass, showMethod, exception ? exception : object);
	const char *chars = E->GetStringUTFChars(env, text, NULL);
	say(env, "%s%s %s", label, exception ? " threw" : "", chars);
	E->ReleaseStringUTFChars(env, text, chars);
}

// Prints the class of the pending exception, for those whose wording varies.
static void showClass(JNIEnv *env, const char *label) {
	jthrowable exception = E->ExceptionOccurred(env);
	E->ExceptionClear(env);
	show(env, label, exception ? E->GetObjectClass(env, exception) : NULL);
}

static void showSeen(JNIEnv *env, const char *label) {
	show(env, label, E->GetStaticObjectField(env, baseClass, E->GetStaticFieldID(env, baseClass, "seen", "Ljava/lang/String;")));
}

NATIVE(jstring, version) {
	char text[100];
	JavaVM *vm;
	void *same, *none;
	jint status = E->GetJavaVM(env, &vm), unknown = (*vm)->GetEnv(vm, &none, 0x12345), attached = (*vm)->AttachCurrentThread(vm, &same, NULL);
	sprintf(text, "version %x %d %d %d %d %d %d", E->GetVersion(env), status, vm == machine, unknown, attached, same == env, (*vm)->DetachCurrentThread(vm));
	return E->NewStringUTF(env, text);
}

JNIEXPORT jstring JNICALL Java_Main_many(JNIEnv *env, jobject this, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d,
		jobject o, jfloat f2, jdouble d2, jfloat f3, jdouble d3, jfloat f4, jdouble d4, jfloat f5, jdouble d5, jobject none, jint last) {
	churn(env);
	say(env, "%d %d %d %d %d %ld %g %g | %g %g %g %g %g %g %g %g | %d %d %d", z, b, c, s, i, j, f, d, f2, d2, f3, d3, f4, d4, f5, d5,
		none == NULL, last, E->IsInstanceOf(env, this, mainClass));
	show(env, "callers", E->CallStaticObjectMethod(env, mainClass, E->GetStaticMethodID(env, mainClass, "callers", "()Ljava/lang/String;")));
	return o;
}

// The VM must ignore the bits above a narrow result.
NATIVE(jint, wideBoolean, jint bits) { return bits; }
NATIVE(jint, narrowByte, jint bits) { return bits; }
NATIVE(jint, narrowChar, jint bits) { return bits; }
NATIVE(jint, narrowShort, jint bits) { return bits; }
NATIVE(jfloat, half__F, jfloat x) { return x / 2; }
NATIVE(jdouble, half__D, jdouble x) { return x / 2; }
NATIVE(jint, half___3ILjava_lang_String_2, jintArray x, jstring s) { return E->GetArrayLength(env, x) / 2; }
NATIVE(jint, under_1score_00024_000e9) { return 7; }

static jboolean holds(JNIEnv *env, jobject lock) {
	return E->CallStaticBooleanMethod(env, mainClass, E->GetStaticMethodID(env, mainClass, "holds", "(Ljava/lang/Object;)Z"), lock);
}

JNIEXPORT jobject JNICALL Java_Main_locked(JNIEnv *env, jobject this, jobject result, jboolean fail) {
	say(env, "holds %d", holds(env, this));
	E->DeleteLocalRef(env, this);
	churn(env);
	if (fail) E->ThrowNew(env, E->FindClass(env, "Custom"), "while locked");
	return result;
}

NATIVE(jboolean, lockedClass) { return holds(env, main); }

NATIVE(jobject, throwing, jthrowable exception) {
	E->Throw(env, exception);
	return NULL;
}

NATIVE(jint, descend, jint depth) {
	volatile char room[4000];
	room[0] = room[sizeof room - 1] = 0;
	if (depth == 0) return 0;
	jmethodID again = E->GetStaticMethodID(env, main, "descendAgain", "(I)I");
	return again ? E->CallStaticIntMethod(env, main, again, depth - 1) + room[0] : 0;
}

NATIVE(void, classes, jobject loader, jbyteArray classFile, jobject method, jobject field) {
	const char *names[] = {"java/lang/String", "[[I", "[LBase;", "Ljava/lang/Integer;", "Greeter", "java.lang.String", "Absent", "Broken"};
	for (int i = 0; i < 8; i++) show(env, names[i], E->FindClass(env, names[i]));

	jclass derived = E->FindClass(env, "Derived"), greeter = E->FindClass(env, "Greeter"), object = E->FindClass(env, "java/lang/Object");
	show(env, "super", E->GetSuperclass(env, derived));
	show(env, "super of interface", E->GetSuperclass(env, greeter));
	show(env, "super of Object", E->GetSuperclass(env, object));
	show(env, "module", E->GetModule(env, object));
	show(env, "no module", E->GetModule(env, NULL));
	say(env, "assignable %d %d %d %d %d", E->IsAssignableFrom(env, derived, baseClass), E->IsAssignableFrom(env, baseClass, derived),
		E->IsAssignableFrom(env, derived, greeter), E->IsAssignableFrom(env, greeter, object), E->IsAssignableFrom(env, greeter, greeter));
	jobject blank = E->AllocObject(env, derived);
	show(env, "allocated", blank);
	show(env, "its class", E->GetObjectClass(env, blank));
	say(env, "instance %d %d %d", E->IsInstanceOf(env, blank, greeter), E->IsInstanceOf(env, blank, main), E->IsInstanceOf(env, NULL, main));
	show(env, "abstract", E->AllocObject(env, greeter));

	jsize length = E->GetArrayLength(env, classFile);
	jbyte *bytes = E->GetByteArrayElements(env, classFile, NULL);
	jclass defined = E->DefineClass(env, "Defined", loader, bytes, length);
	show(env, "defined", defined);
	say(env, "apart %d", !E->IsSameObject(env, defined, E->FindClass(env, "Defined")));
	E->DefineClass(env, NULL, loader, bytes, length);
	showClass(env, "twice");
	show(env, "cut short", E->DefineClass(env, "Defined", loader, bytes, 20));
	E->ReleaseByteArrayElements(env, classFile, bytes, JNI_ABORT);

	jmethodID m = E->FromReflectedMethod(env, method);
	jfieldID f = E->FromReflectedField(env, field);
	say(env, "same IDs %d %d", m == E->GetMethodID(env, baseClass, "ofInt", PARAMETERS "I"), f == E->GetStaticFieldID(env, derived, "sLong", "J"));
	show(env, "method", E->ToReflectedMethod(env, baseClass, m, JNI_FALSE));
	show(env, "constructor", E->ToReflectedMethod(env, baseClass, E->GetMethodID(env, baseClass, "<init>", "()V"), JNI_FALSE));
	show(env, "static field", E->ToReflectedField(env, baseClass, f, JNI_TRUE));
	show(env, "field", E->ToReflectedField(env, baseClass, E->GetFieldID(env, derived, "fInt", "I"), JNI_FALSE));
	show(env, "constant", E->GetStaticObjectField(env, greeter, E->GetStaticFieldID(env, greeter, "GREETING", "Ljava/lang/String;")));

	E->GetMethodID(env, baseClass, "who", "()V");
	show(env, "wrong descriptor", NULL);
	E->GetStaticMethodID(env, baseClass, "who", "()Ljava/lang/String;");
	show(env, "not static", NULL);
	E->GetMethodID(env, derived, "<init>", PARAMETERS "V");
	show(env, "inherited constructor", NULL);
	E->GetMethodID(env, baseClass, "who", "nonsense");
	showClass(env, "malformed descriptor");
	E->GetFieldID(env, baseClass, "sInt", "I");
	show(env, "static field", NULL);
	E->GetStaticFieldID(env, baseClass, "fInt", "I");
	show(env, "instance field", NULL);
}

#define ARGUMENTS JNI_TRUE, (jbyte)-2, (jchar)'c', (jshort)-4, -5, -6L << 40, 7.5f, 8.25, text

// Each listed form calls the virtual, the non-virtual and the static function on one va_list.
#define LISTED(Type, type) \
	static void listed##Type(JNIEnv *env, type *out, jobject object, jmethodID own, jmethodID shared, ...) { \
		va_list args; \
		va_start(args, shared); \
		out[0] = E->Call##Type##MethodV(env, object, own, args); \
		va_end(args); \
		va_start(args, shared); \
		out[1] = E->CallNonvirtual##Type##MethodV(env, object, baseClass, own, args); \
		va_end(args); \
		va_start(args, shared); \
		out[2] = E->CallStatic##Type##MethodV(env, baseClass, shared, args); \
		va_end(args); \
	}
#define LISTED_PRIMITIVE(Type, type, descriptor) LISTED(Type, type)
PRIMITIVES(LISTED_PRIMITIVE)
LISTED(Object, jobject)

static void listedOthers(JNIEnv *env, jobject object, jmethodID own, jmethodID shared, jmethodID constructor, ...) {
	va_list args;
#define WITH_LIST(label, call) va_start(args, constructor); call; va_end(args); showSeen(env, label);
	WITH_LIST("void V", E->CallVoidMethodV(env, object, own, args))
	WITH_LIST("static void V", E->CallStaticVoidMethodV(env, baseClass, shared, args))
	WITH_LIST("non-virtual void V", E->CallNonvirtualVoidMethodV(env, object, baseClass, own, args))
	WITH_LIST("new V", E->NewObjectV(env, baseClass, constructor, args))
}

#define CALL_ALL(Type, type, descriptor) \
	type r[9]; \
	jmethodID own = E->GetMethodID(env, baseClass, "of" #Type, PARAMETERS descriptor); \
	jmethodID shared = E->GetStaticMethodID(env, baseClass, "static" #Type, PARAMETERS descriptor); \
	r[0] = E->Call##Type##Method(env, object, own, ARGUMENTS); \
	r[1] = E->CallNonvirtual##Type##Method(env, object, baseClass, own, ARGUMENTS); \
	r[2] = E->CallStatic##Type##Method(env, baseClass, shared, ARGUMENTS); \
	listed##Type(env, r + 3, object, own, shared, ARGUMENTS); \
	r[6] = E->Call##Type##MethodA(env, object, own, values); \
	r[7] = E->CallNonvirtual##Type##MethodA(env, object, baseClass, own, values); \
	r[8] = E->CallStatic##Type##MethodA(env, baseClass, shared, values);

NATIVE(void, calls, jobject object) {
	jstring text = E->NewStringUTF(env, "text");
	jvalue values[9];
	memset(values, 0x55, sizeof values);
	values[0].z = 1, values[1].b = -2, values[2].c = 'c', values[3].s = -4, values[4].i = -5, values[5].j = -6L << 40;
	values[6].f = 7.5f, values[7].d = 8.25, values[8].l = text;
#define CALL_PRIMITIVE(Type, type, descriptor) { \
		CALL_ALL(Type, type, descriptor) \
		say(env, #Type " %g %g %g %g %g %g %g %g %g", 1. * r[0], 1. * r[1], 1. * r[2], 1. * r[3], 1. * r[4], 1. * r[5], 1. * r[6], 1. * r[7], 1. * r[8]); \
	}
	PRIMITIVES(CALL_PRIMITIVE)
	{
		CALL_ALL(Object, jobject, "Ljava/lang/Object;")
		for (int i = 0; i < 9; i++) show(env, "Object", r[i]);
		showSeen(env, "static A");
		E->CallObjectMethod(env, object, own, ARGUMENTS);
		showSeen(env, "virtual");
	}

	jmethodID own = E->GetMethodID(env, baseClass, "ofVoid", PARAMETERS "V"), shared = E->GetStaticMethodID(env, baseClass, "staticVoid", PARAMETERS "V");
	jmethodID constructor = E->GetMethodID(env, baseClass, "<init>", PARAMETERS "V");
#define SEEN(call) call; showSeen(env, #call);
	SEEN(E->CallVoidMethod(env, object, own, ARGUMENTS))
	SEEN(E->CallStaticVoidMethod(env, baseClass, shared, ARGUMENTS))
	SEEN(E->CallNonvirtualVoidMethod(env, object, baseClass, own, ARGUMENTS))
	SEEN(E->NewObject(env, baseClass, constructor, ARGUMENTS))
	SEEN(E->CallVoidMethodA(env, object, own, values))
	SEEN(E->CallStaticVoidMethodA(env, baseClass, shared, values))
	SEEN(E->CallNonvirtualVoidMethodA(env, object, baseClass, own, values))
	show(env, "new", E->GetObjectClass(env, E->NewObjectA(env, baseClass, constructor, values)));
	showSeen(env, "new A");
	listedOthers(env, object, own, shared, constructor, ARGUMENTS);

	const char *returnsString = "()Ljava/lang/String;";
	jmethodID who = E->GetMethodID(env, baseClass, "who", returnsString);
	show(env, "interface", E->CallObjectMethod(env, object, E->GetMethodID(env, E->FindClass(env, "Greeter"), "greet", returnsString)));
	show(env, "inherited default", E->CallObjectMethod(env, object, E->GetMethodID(env, baseClass, "greet", returnsString)));
	show(env, "private", E->CallObjectMethod(env, object, E->GetMethodID(env, baseClass, "secret", returnsString)));
	show(env, "null receiver", E->CallObjectMethod(env, NULL, who));
	show(env, "floats", E->CallStaticObjectMethod(env, baseClass, E->GetStaticMethodID(env, baseClass, "floats", "(FDFDFDFDFDI)Ljava/lang/String;"),
		1.f, 2., 3.f, 4., 5.f, 6., 7.f, 8., 9.f, 10., 11));
}

NATIVE(void, fields, jobject object) {
	int n = 0;
#define FIELD(Type, type, descriptor) { \
		jfieldID own = E->GetFieldID(env, baseClass, "f" #Type, descriptor), shared = E->GetStaticFieldID(env, baseClass, "s" #Type, descriptor); \
		n -= 3; \
		E->Set##Type##Field(env, object, own, (type)n); \
		E->SetStatic##Type##Field(env, baseClass, shared, (type)(n * 7)); \
		churn(env); \
		say(env, #Type " %g %g", 1. * E->Get##Type##Field(env, object, own), 1. * E->GetStatic##Type##Field(env, baseClass, shared)); \
	}
	PRIMITIVES(FIELD)
	jfieldID own = E->GetFieldID(env, baseClass, "fObject", "Ljava/lang/Object;"), shared = E->GetStaticFieldID(env, baseClass, "sObject", "Ljava/lang/Object;");
	show(env, "unset", E->GetObjectField(env, object, own));
	E->PushLocalFrame(env, 2);
	E->SetObjectField(env, object, own, E->NewStringUTF(env, "young"));
	E->SetStaticObjectField(env, baseClass, shared, E->NewStringUTF(env, "young too"));
	E->PopLocalFrame(env, NULL);
	churn(env);
	show(env, "field", E->GetObjectField(env, object, own));
	show(env, "static", E->GetStaticObjectField(env, baseClass, shared));
}

NATIVE(void, arrays) {
#define ARRAY(Type, type, descriptor) { \
		type in[3] = {1, 0, 1}, out[5]; \
		jboolean isCopy; \
		type##Array array = E->New##Type##Array(env, 5); \
		E->Set##Type##ArrayRegion(env, array, 2, 3, in); \
		type *elements = E->Get##Type##ArrayElements(env, array, &isCopy); \
		elements[0] = elements[2]; \
		churn(env); \
		E->Release##Type##ArrayElements(env, array, elements, JNI_COMMIT); \
		elements[1] = 1; \
		E->Release##Type##ArrayElements(env, array, elements, JNI_ABORT); \
		elements = E->Get##Type##ArrayElements(env, array, NULL); \
		elements[4] = 0; \
		E->Release##Type##ArrayElements(env, array, elements, 0); \
		E->Get##Type##ArrayRegion(env, array, 0, 5, out); \
		E->Get##Type##ArrayRegion(env, array, 5, 0, NULL); \
		say(env, #Type " %d %d: %g %g %g %g %g", E->GetArrayLength(env, array), isCopy, 1. * out[0], 1. * out[1], 1. * out[2], 1. * out[3], 1. * out[4]); \
		E->Get##Type##ArrayRegion(env, array, 3, 3, out); \
		show(env, "past the end", NULL); \
		E->Set##Type##ArrayRegion(env, array, -1, 1, in); \
		show(env, "before the start", NULL); \
		E->Set##Type##ArrayRegion(env, array, 1, -1, in); \
		show(env, "negative", NULL); \
		show(env, "negative size", E->New##Type##Array(env, -1)); \
		say(env, "large %d", E->GetArrayLength(env, E->New##Type##Array(env, 300000))); \
	}
	PRIMITIVES(ARRAY)

	jobjectArray texts = E->NewObjectArray(env, 3, E->FindClass(env, "java/lang/CharSequence"), E->NewStringUTF(env, "initial"));
	churn(env);
	E->SetObjectArrayElement(env, texts, 1, E->NewStringUTF(env, "set"));
	E->SetObjectArrayElement(env, texts, 2, NULL);
	show(env, "objects", texts);
	show(env, "element", E->GetObjectArrayElement(env, texts, 1));
	show(env, "no element", E->GetObjectArrayElement(env, texts, 3));
	E->SetObjectArrayElement(env, texts, -1, NULL);
	show(env, "no place", NULL);
	E->SetObjectArrayElement(env, texts, 0, main);
	show(env, "wrong type", NULL);
	E->SetObjectArrayElement(env, E->NewObjectArray(env, 2, E->FindClass(env, "[[I"), NULL), 1, texts);
	show(env, "wrong rank", NULL);

	jintArray first = E->NewIntArray(env, 3), second = E->NewIntArray(env, 3);
	jboolean isCopy;
	jint *a = E->GetPrimitiveArrayCritical(env, first, &isCopy), *b = E->GetPrimitiveArrayCritical(env, second, NULL);
	jint *again = E->GetPrimitiveArrayCritical(env, first, NULL);
	a[0] = 1, b[1] = 2, again[2] = 3;
	E->ReleasePrimitiveArrayCritical(env, second, b, 0);
	E->ReleasePrimitiveArrayCritical(env, first, a, 0);
	E->ReleasePrimitiveArrayCritical(env, first, again, 0);
	show(env, isCopy ? "copied" : "in place", first);
	show(env, "second", second);
}

static void sayBytes(JNIEnv *env, const char *label, const void *bytes, size_t length) {
	char hex[400] = "";
	for (size_t i = 0; i < length; i++) sprintf(hex + 2 * i, "%02x", ((const unsigned char *)bytes)[i]);
	say(env, "%s %s", label, hex);
}

NATIVE(void, strings, jstring text) {
	jmethodID equals = E->GetMethodID(env, E->GetObjectClass(env, text), "equals", "(Ljava/lang/Object;)Z");
	jsize length = E->GetStringLength(env, text), size = E->GetStringUTFLength(env, text);
	say(env, "lengths %d %d %ld", length, size, E->GetStringUTFLengthAsLong(env, text));
	jboolean isCopy;
	const char *utf = E->GetStringUTFChars(env, text, &isCopy);
	const jchar *chars = E->GetStringChars(env, text, NULL);
	sayBytes(env, isCopy ? "copied UTF" : "UTF", utf, size + 1);
	sayBytes(env, "chars", chars, 2 * length);
	say(env, "round trips %d %d", E->CallBooleanMethod(env, text, equals, E->NewStringUTF(env, utf)),
		E->CallBooleanMethod(env, text, equals, E->NewString(env, chars, length)));
	const jchar *critical = E->GetStringCritical(env, text, NULL);
	int same = memcmp(critical, chars, 2 * length) == 0;
	E->ReleaseStringCritical(env, text, critical);
	E->ReleaseStringChars(env, text, chars);
	E->ReleaseStringUTFChars(env, text, utf);

	jchar part[3] = {0};
	char bytes[10];
	memset(bytes, 1, sizeof bytes);
	E->GetStringRegion(env, text, 1, 3, part);
	show(env, same ? "region" : "critical differs", NULL);
	E->GetStringUTFRegion(env, text, 1, 3, bytes);
	show(env, "UTF region", NULL);
	sayBytes(env, "regions", part, sizeof part);
	sayBytes(env, "and", bytes, sizeof bytes);
	show(env, "from null", E->NewStringUTF(env, NULL));
}

NATIVE(void, references) {
	jclass system = E->FindClass(env, "java/lang/System");
	jmethodID collect = E->GetStaticMethodID(env, system, "gc", "()V");
	jobject local = E->NewStringUTF(env, "referent"), strong = E->NewGlobalRef(env, local);
	jweak weak = E->NewWeakGlobalRef(env, local);
	say(env, "types %d %d %d %d %d", E->GetObjectRefType(env, local), E->GetObjectRefType(env, strong), E->GetObjectRefType(env, weak),
		E->GetObjectRefType(env, main), E->GetObjectRefType(env, NULL));
	E->DeleteLocalRef(env, local);
	E->CallStaticVoidMethod(env, system, collect);
	local = E->NewLocalRef(env, weak);
	say(env, "kept %d %d", E->IsSameObject(env, local, strong), E->GetStringLength(env, weak));
	E->DeleteLocalRef(env, local);
	E->DeleteGlobalRef(env, strong);
	E->CallStaticVoidMethod(env, system, collect);
	say(env, "cleared %d %d %d", E->IsSameObject(env, weak, NULL), E->NewLocalRef(env, weak) == NULL, E->NewGlobalRef(env, weak) == NULL);
	E->DeleteWeakGlobalRef(env, weak);
	E->DeleteLocalRef(env, NULL);
	E->DeleteGlobalRef(env, NULL);
	E->DeleteWeakGlobalRef(env, NULL);

	say(env, "capacity %d %d %d %d", E->EnsureLocalCapacity(env, 1000), E->EnsureLocalCapacity(env, -1), E->PushLocalFrame(env, 1 << 30), E->PushLocalFrame(env, 4));
	E->PushLocalFrame(env, 0);
	weak = E->NewWeakGlobalRef(env, E->NewStringUTF(env, "dropped with its frame"));
	jobject survivor = E->PopLocalFrame(env, E->PopLocalFrame(env, E->NewStringUTF(env, "survivor")));
	E->CallStaticVoidMethod(env, system, collect);
	show(env, "popped", survivor);
	show(env, "dropped", weak);

	// More than there is room for, unless deleted references are used again.
	jobject walker = E->NewLocalRef(env, survivor);
	for (int i = 0; i < 32000000; i++) {
		jobject next = E->NewLocalRef(env, walker);
		E->DeleteLocalRef(env, walker);
		walker = next;
	}
	show(env, "walked", walker);

	enum { many = 3000 };
	static jobject locals[many], weaks[many];
	for (int i = 0; i < many; i++) weaks[i] = E->NewWeakGlobalRef(env, locals[i] = E->NewIntArray(env, i % 7));
	E->CallStaticVoidMethod(env, system, collect);
	int intact = 0;
	for (int i = 0; i < many; i++) intact += E->GetArrayLength(env, locals[i]) == i % 7 && E->IsSameObject(env, locals[i], weaks[i]);
	for (int i = 0; i < many; i++) E->DeleteWeakGlobalRef(env, weaks[i]);
	say(env, "intact %d", intact);
}

NATIVE(void, exceptions) {
	jclass custom = E->FindClass(env, "Custom");
	jboolean before = E->ExceptionCheck(env);
	jint status = E->ThrowNew(env, custom, "caf\xc3\xa9");
	jboolean during = E->ExceptionCheck(env);
	jthrowable exception = E->ExceptionOccurred(env);
	E->DeleteGlobalRef(env, NULL); // allowed meanwhile, and must not lose it
	E->ExceptionDescribe(env);
	say(env, "pending %d %d %d %d", before, status, during, E->ExceptionCheck(env));
	status = E->Throw(env, exception);
	show(env, status ? "failed" : "again", NULL);
	E->ThrowNew(env, custom, NULL);
	show(env, "no message", NULL);
	E->ThrowNew(env, custom, "");
	show(env, "empty message", NULL);
	jclass integer = E->FindClass(env, "java/lang/Integer");
	E->CallStaticIntMethod(env, integer, E->GetStaticMethodID(env, integer, "parseInt", "(Ljava/lang/String;)I"), E->NewStringUTF(env, "x"));
	show(env, "from Java", NULL);
}

NATIVE(void, buffers, jobject direct, jobject heap) {
	static char memory[6] = "bytes";
	say(env, "direct %ld %d", E->GetDirectBufferCapacity(env, direct), ((char *)E->GetDirectBufferAddress(env, direct))[1]);
	say(env, "others %ld %d %ld", E->GetDirectBufferCapacity(env, heap), E->GetDirectBufferAddress(env, heap) == NULL, E->GetDirectBufferCapacity(env, NULL));
	jobject made = E->NewDirectByteBuffer(env, memory, 5);
	show(env, E->GetDirectBufferAddress(env, made) == memory ? "made" : "elsewhere", made);
	show(env, "too large", E->NewDirectByteBuffer(env, memory, 1L << 31));
}

NATIVE(void, monitors, jobject lock) {
	jint entered = E->MonitorEnter(env, lock) + E->MonitorEnter(env, main) + E->MonitorEnter(env, lock);
	say(env, "entered %d %d", entered, holds(env, lock));
	jint exited = E->MonitorExit(env, lock);
	say(env, "once %d %d", exited, holds(env, lock));
	exited = E->MonitorExit(env, lock);
	say(env, "twice %d %d %d", exited, holds(env, lock), holds(env, main));
	E->MonitorExit(env, main);
	exited = E->MonitorExit(env, lock);
	showClass(env, exited < 0 ? "too often" : "succeeded");
}

static jint plusOne(JNIEnv *env, jclass main, jint x) { return x + 1; }
static jint plusTwo(JNIEnv *env, jclass main, jint x) { return x + 2; }

NATIVE(void, register) {
	JNINativeMethod methods[] = {{"registered", "(I)I", plusOne}, {"registered", "(I)I", plusTwo}, {"registered", "(J)I", plusOne}, {"churn", "()V", plusOne}};
	for (int i = 0; i < 4; i++) {
		jint status = E->RegisterNatives(env, main, methods + i, 1);
		show(env, status ? "refused" : "registered", NULL);
		say(env, "gives %d", E->CallStaticIntMethod(env, main, E->GetStaticMethodID(env, main, "registered", "(I)I"), 10));
	}
}

NATIVE(void, unregister) { say(env, "unregistered %d", E->UnregisterNatives(env, main)); }

NATIVE(jboolean, isVirtual, jobject thread) { return E->IsVirtualThread(env, thread); }
