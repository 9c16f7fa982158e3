#include <jni.h>
#include <pthread.h>
#include <semaphore.h>

#define E (*env)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Guest_##name(JNIEnv *env, jclass guest, ##__VA_ARGS__)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

NATIVE(jint, count) {
	static int count;
	static jmethodID countToo;
	pthread_mutex_lock(&mutex);
	if (!countToo) countToo = E->GetStaticMethodID(env, guest, "countToo", "(I)I");
	jint result = E->CallStaticIntMethod(env, guest, countToo, ++count);
	pthread_mutex_unlock(&mutex);
	return result;
}

static _Atomic int held;

NATIVE(void, locked, jobject action) {
	held++;
	E->CallVoidMethod(env, action, E->GetMethodID(env, E->GetObjectClass(env, action), "run", "()V"));
	held--;
}

NATIVE(jboolean, isLocked) { return held > 0; }

static sem_t attached, released;
static pthread_t visitor;

static void *visit(void *argument) {
	JavaVM *vm = argument;
	void *env;
	(*vm)->AttachCurrentThread(vm, &env, NULL);
	sem_post(&attached);
	while (sem_wait(&released)) continue;
	long detached = (*vm)->DetachCurrentThread(vm);
	return (void *)(10 * detached + (*vm)->AttachCurrentThread(vm, &env, NULL));
}

NATIVE(void, startAttached) {
	JavaVM *vm;
	E->GetJavaVM(env, &vm);
	pthread_create(&visitor, NULL, visit, vm);
	while (sem_wait(&attached)) continue;
}

// Go calls this. It returns ten times the status of detaching, plus that of attaching again.
long releaseAttached(void) {
	void *result;
	sem_post(&released);
	pthread_join(visitor, &result);
	return (long)result;
}
