#define _GNU_SOURCE
#include <jni.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>

#define E (*env)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Main_##name(JNIEnv *env, jclass main, ##__VA_ARGS__)

static JavaVM *machine;
static sem_t semaphores[2];
static pthread_key_t endKey, detachKey;
static _Atomic int ended;

static void noteEnd(void *value) { ended++; }

// Libraries often detach like this, and use JNI first.
static void detachLate(void *value) {
	JNIEnv *env = value;
	E->FindClass(env, "Main");
	(*machine)->DetachCurrentThread(machine);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
	machine = vm;
	for (int i = 0; i < 2; i++) sem_init(semaphores + i, 0, 0);
	pthread_key_create(&endKey, noteEnd);
	pthread_key_create(&detachKey, detachLate);
	return JNI_VERSION_1_6;
}

static void await(int i) { while (sem_wait(semaphores + i)) continue; }

NATIVE(void, post, jint i) { sem_post(semaphores + i); }
NATIVE(void, await, jint i) { await(i); }

// A signal would cut this short, and make it fail.
NATIVE(jint, sleep, jint milliseconds) { return poll(NULL, 0, milliseconds); }

NATIVE(jint, fillWhilePinned, jintArray array, jint from, jint to) {
	jint *elements = E->GetPrimitiveArrayCritical(env, array, NULL), damaged = 0;
	for (int i = from; i < to; i++) elements[i] = i;
	sem_post(semaphores);
	await(1);
	for (int i = from; i < to; i++) {
		damaged += elements[i] != i;
		if (i % 2) elements[i] = -i;
	}
	E->ReleasePrimitiveArrayCritical(env, array, elements, 0);
	return damaged;
}

NATIVE(jint, increment, jbyteArray array) {
	jint length = E->GetArrayLength(env, array), uneven = 0;
	volatile jbyte *elements = E->GetPrimitiveArrayCritical(env, array, NULL);
	for (int i = 0; i < length; i++) uneven += ++elements[i] != elements[0];
	E->ReleasePrimitiveArrayCritical(env, array, (void *)elements, 0);
	return uneven;
}

NATIVE(jint, countInThisThread) {
	static __thread int count;
	pthread_setspecific(endKey, &count);
	return ++count;
}

NATIVE(jint, endedThreads) { return ended; }

NATIVE(jboolean, staysOnItsThread, jobject meanwhile) {
	pthread_t (*volatile self)(void) = pthread_self;
	pthread_t before = self();
	E->CallVoidMethod(env, meanwhile, E->GetMethodID(env, E->GetObjectClass(env, meanwhile), "run", "()V"));
	return pthread_equal(before, self());
}

NATIVE(jboolean, isOnNativeStack) {
	pthread_attr_t attributes;
	void *bottom;
	size_t size;
	pthread_getattr_np(pthread_self(), &attributes);
	pthread_attr_getstack(&attributes, &bottom, &size);
	pthread_attr_destroy(&attributes);
	return (size_t)((char *)&attributes - (char *)bottom) < size;
}

struct visit {
	JavaVMAttachArgs args;
	int daemon, ending;
	char report[300];
};

static void *visit(void *argument) {
	struct visit *v = argument;
	JNIEnv *env;
	jint before = (*machine)->GetEnv(machine, (void **)&env, JNI_VERSION_1_6), statuses = 0;
	for (int round = 0; round < 3; round++) {
		if (round > 0) statuses |= (*machine)->DetachCurrentThread(machine);
		statuses |= (v->daemon ? (*machine)->AttachCurrentThreadAsDaemon : (*machine)->AttachCurrentThread)(machine, (void **)&env, &v->args);
	}
	jclass main = E->FindClass(env, "Main");
	jstring text = E->CallStaticObjectMethod(env, main, E->GetStaticMethodID(env, main, "visit", "()Ljava/lang/String;"));
	E->GetStringUTFRegion(env, text, 0, E->GetStringLength(env, text), v->report);
	if (v->ending == 1) E->ThrowNew(env, E->FindClass(env, "java/lang/IllegalStateException"), "left pending");
	if (v->ending == 2) {
		pthread_setspecific(detachKey, env);
	} else {
		statuses |= (*machine)->DetachCurrentThread(machine);
	}
	sprintf(v->report + strlen(v->report), ", statuses %d %d %d", before, statuses, (*machine)->GetEnv(machine, (void **)&env, JNI_VERSION_1_6));
	return NULL;
}

NATIVE(jstring, attach, jstring name, jobject group, jboolean daemon, jint ending) {
	struct visit v = {{JNI_VERSION_1_6, name ? (char *)E->GetStringUTFChars(env, name, NULL) : NULL, E->NewGlobalRef(env, group)}, daemon, ending};
	pthread_t thread;
	pthread_create(&thread, NULL, visit, &v);
	pthread_join(thread, NULL);
	return E->NewStringUTF(env, v.report);
}
