package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Result is the outcome of one run.
type Result struct {
	Stdout, Stderr string
	Code           int // 128 plus the signal's number, if one ended it
	Wall           time.Duration
	PeakMemory     int64 // bytes resident in the largest process
}

// RunOnHotSpot runs a prepared case on the JDK's own JVM.
func (c *Case) RunOnHotSpot(ctx context.Context) (Result, error) {
	result, err := c.execute(ctx, c.runScript(), "BUILD="+c.build, "JAVA="+filepath.Join(c.jdk.Home, "bin", "java"))
	if err == nil && result.Stdout == "" {
		// Two programs that both fail to start would otherwise agree.
		err = fmt.Errorf("%s prints nothing on HotSpot, so there is nothing to compare:\n%s", c.Name, result.Stderr)
	}
	return result, err
}

// RunOnCortado runs a prepared case with command, which is Cortado's path and
// any options, and with its cache in the given folder.
func (c *Case) RunOnCortado(ctx context.Context, command []string, cache string) (Result, error) {
	return c.execute(ctx, c.runScript(), "BUILD="+c.build, "JAVA="+strings.Join(command, " "), "CORTADO_CACHE="+cache)
}

// HasOtherInput reports whether the case has a script that gives its program other work.
func (c *Case) HasOtherInput() bool { return c.read("other") != "" }

// RunOtherInput is RunOnCortado for that script, which must succeed.
func (c *Case) RunOtherInput(ctx context.Context, command []string, cache string) error {
	result, err := c.execute(ctx, c.read("other"), "BUILD="+c.build, "JAVA="+strings.Join(command, " "), "CORTADO_CACHE="+cache)
	if err == nil && result.Code != 0 {
		err = fmt.Errorf("the other input of %s gives exit code %d\n%s", c.Name, result.Code, excerpt(result.Stderr))
	}
	return err
}

// execute runs a bash script in a fresh copy of the case.
func (c *Case) execute(ctx context.Context, script string, env ...string) (Result, error) {
	temporary, err := os.MkdirTemp("", "cortado-case-")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(temporary) }()
	command := exec.CommandContext(ctx, "bash", "-c", script)
	command.Dir = filepath.Join(temporary, "work")
	if err := c.copyTo(command.Dir); err != nil {
		return Result{}, err
	}
	command.Env = slices.Concat(Environment(), []string{"JAVA_HOME=" + c.jdk.Home, "CORTADO_JDK=" + c.jdk.Home}, env)
	return Run(ctx, command)
}

// Environment returns this process's, with a fixed locale and without the variables that give JVMs options.
func Environment() []string {
	return append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}, name)
	}), "LC_ALL=C.UTF-8")
}

// Run runs a command that was made with ctx. When that ends, so do all the
// processes that the command started. A non-zero exit code is not an error.
func Run(ctx context.Context, command *exec.Cmd) (Result, error) {
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 5 * time.Second
	start := time.Now()
	err := command.Run()
	result := Result{Wall: time.Since(start), Stdout: stdout.String(), Stderr: stderr.String()}
	if ctx.Err() != nil {
		return result, fmt.Errorf("stopped after %v: %w\n%s", result.Wall.Round(time.Second), ctx.Err(), excerpt(result.Stderr))
	}
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		return result, err
	}
	result.Code = command.ProcessState.ExitCode()
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		result.Code = 128 + int(status.Signal())
	}
	result.PeakMemory = command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	return result, nil
}

// Differences describes how standard output and exit code differ from HotSpot's, or is empty.
func (r Result) Differences(hotspot Result) string {
	if r.Stdout == hotspot.Stdout && r.Code == hotspot.Code {
		return ""
	}
	report := fmt.Sprintf("exit code %d, HotSpot's %d\n", r.Code, hotspot.Code)
	got, want := strings.Split(r.Stdout, "\n"), strings.Split(hotspot.Stdout, "\n")
	shown := 0
	for i := 0; i < max(len(got), len(want)) && shown < 5; i++ {
		if got, want := lineAt(got, i), lineAt(want, i); got != want {
			report += fmt.Sprintf("line %d\n  Cortado: %.300s\n  HotSpot: %.300s\n", i+1, got, want)
			shown++
		}
	}
	return report + excerpt(r.Stderr)
}

func lineAt(lines []string, index int) string {
	if index >= len(lines) {
		return "(no more output)"
	}
	return fmt.Sprintf("%q", lines[index])
}

func excerpt(stderr string) string {
	if stderr == "" {
		return ""
	}
	return fmt.Sprintf("standard error:\n%.3000s", stderr)
}

// Build builds the cortado command of the enclosing module into folder, and returns its path.
func Build(ctx context.Context, folder string) (string, error) {
	path := filepath.Join(folder, "cortado")
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-o", path, "github.com/cortadovm/cortado/cmd/cortado")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build cortado: %w\n%s", err, output)
	}
	return path, nil
}
