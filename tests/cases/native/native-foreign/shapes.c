#include <pthread.h>
#include <stdbool.h>

#define SCALARS bool z, signed char b, unsigned short c, short s, int i, long j, float f, double d, long j2, int i2, \
	double d2, double d3, double d4, double d5, double d6, double d7, float f2, signed char last

float scalars(float (*back)(SCALARS), SCALARS) {
	return 2 * back(!z, b - 1, c + 1, s - 1, i - 1, j - 1, f + 1, d + 1, j2 + 1, i2 - 1, d2 + 1, d3 + 1, d4 + 1, d5 + 1, d6 + 1, d7 + 1, f2 + 1, last - 1);
}

// Marks a struct's first byte on its way to Java, and again on its way back.
#define PASS(name, members) \
	struct name { members; }; \
	struct name name(struct name (*back)(struct name), struct name value) { \
		*(char *)&value += 0x20; \
		value = back(value); \
		*(char *)&value += 0x40; \
		return value; \
	}
PASS(bytes, char a[3])
PASS(floats, float a; float b; float c)
PASS(longs, long a; long b)
PASS(doubleAndLong, double a; long b)
PASS(longAndDouble, long a; double b)
PASS(large, int a[9])

static void *repeat(void *back) {
	for (int i = 0; i < 1000; i++) ((void (*)(int))back)(i % 10);
	return NULL;
}

void fromThreads(void *back) {
	pthread_t threads[3];
	for (int i = 0; i < 3; i++) pthread_create(threads + i, NULL, repeat, back);
	for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}
