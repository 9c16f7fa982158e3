//go:build workloads

package tests

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

const crashJava = `
public class Crash {
    static native int crash(int how, int[] array);

    public static void main(String[] args) {
        System.load(args[0]);
        crash(Integer.parseInt(args[1]), null);
    }
}`

const crashC = `
#include <jni.h>
#include <stdlib.h>

static int descend(volatile char *outer) {
	volatile char room[1000] = {*outer};
	return descend(room) + room[1];
}

JNIEXPORT jint JNICALL Java_Crash_crash(JNIEnv *env, jclass crash, jint how, jintArray array) {
	switch (how) {
	case 0: return *(volatile int *)16;
	case 1: abort();
	case 2: return descend("");
	default: return (*env)->GetArrayLength(env, array);
	}
}`

func TestNativeFailures(t *testing.T) {
	t.Parallel()
	arguments := " --enable-native-access=ALL-UNNAMED -cp " + jdktest.Compile(t, map[string]string{"Crash.java": crashJava}) +
		" Crash " + jdktest.CompileC(t, "crash", crashC)
	expect := func(t *testing.T, output string, parts ...string) {
		for _, part := range parts {
			if !strings.Contains(output, part) {
				t.Errorf("no %q in:\n%s", part, output)
			}
		}
	}

	t.Run("a crash names its place and the Java frames", func(t *testing.T) {
		for how, causes := range map[string][]string{
			"0": {"SIGSEGV on address 0x10 at ", "/libcrash.so+0x"},
			"1": {"SIGABRT at ", "/libc.so"},
			"2": {"SIGSEGV", "/libcrash.so+0x"},
			"3": {"SIGSEGV", "bad argument"},
		} {
			output := shell(t, "ulimit -s 8192; $CORTADO"+arguments+" "+how+` || echo "exit $?"`, nil)
			expect(t, output, append(causes, `in thread "main"`+"\n\tat Crash.crash(Native Method)\n\tat Crash.main(Crash.java:7)\nexit 134")...)
		}
	})

	t.Run("the nojni build is static, and says how to load libraries", func(t *testing.T) {
		static := filepath.Join(t.TempDir(), "cortado")
		build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-buildvcs=false", "-tags=nojni", "-o", static, "../cmd/cortado")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		file, err := elf.Open(static)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = file.Close() }()
		if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }) {
			t.Error("it is linked dynamically")
		}
		expect(t, shell(t, static+arguments+" 0 || true", nil), "java.lang.UnsatisfiedLinkError", "libcrash.so", "nojni", `import _ "github.com/cortadovm/cortado/jni"`)
	})
}
