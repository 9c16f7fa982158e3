import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.*;
import java.util.*;

/** Starting, connecting, watching and ending other processes. */
public class ChildProcesses {
    interface Step { Object run() throws Exception; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static ProcessBuilder shell(String script) { return new ProcessBuilder("sh", "-c", script); }

    static String run(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        return List.of(process.inputReader().readAllLines(), process.errorReader().readAllLines(), process.waitFor()).toString();
    }

    public static void main(String[] args) throws Exception {
        show("streams", () -> run(shell("echo out; echo err >&2; exit 3")));
        show("merged", () -> run(shell("echo out; echo err >&2").redirectErrorStream(true)));
        show("inherited", () -> run(shell("echo direct").redirectOutput(Redirect.INHERIT)));
        show("arguments", () -> run(new ProcessBuilder("printf", "<%s>", "", "a b", "$HOME")));
        show("descriptors", () -> run(shell("ls /proc/$$/fd; true")));
        show("missing", () -> run(new ProcessBuilder("no-such-program")));
        show("missing folder", () -> run(shell("true").directory(new File("missing"))));
        Path script = Files.writeString(Files.createDirectory(Path.of("folder")).resolve("script"), "echo plain $1\n");
        show("not executable", () -> run(new ProcessBuilder(script.toString())));
        script.toFile().setExecutable(true);
        show("no interpreter line", () -> run(new ProcessBuilder("./script", "x").directory(new File("folder"))));
        ProcessBuilder env = new ProcessBuilder("env");
        env.environment().clear();
        show("empty environment", () -> run(env));
        env.environment().put("PATH", "/nowhere");
        show("own PATH", () -> run(env));
        show("files", () -> run(new ProcessBuilder("cat").redirectInput(script.toFile()).redirectOutput(Redirect.appendTo(new File("log")))) + Files.readAllLines(Path.of("log")));
        show("pipeline", () -> ProcessBuilder.startPipeline(List.of(shell("sleep 0.1; seq 50000"), shell("wc -l"))).getLast().inputReader().readLine());

        Process counter = shell("wc -c").start();
        try (var input = counter.getOutputStream()) {
            input.write(new byte[1_000_000]);
        }
        show("large input", () -> counter.inputReader().readLine());

        for (boolean forcibly : new boolean[] {false, true}) {
            Process child = new ProcessBuilder("cat", "-u", "-").start();
            child.getOutputStream().write('x');
            child.getOutputStream().flush();
            child.getInputStream().read();
            ProcessHandle handle = child.toHandle(), self = ProcessHandle.current();
            ProcessHandle.Info info = handle.info();
            show("info", () -> List.of(info.command(), List.of(info.arguments().get()), info.user(), info.totalCpuDuration().isPresent()));
            show("family", () -> List.of(handle.parent().get().equals(self), self.children().anyMatch(handle::equals), self.descendants().anyMatch(handle::equals),
                    !info.startInstant().get().isBefore(self.info().startInstant().get())));
            show("ended", () -> List.of(forcibly ? handle.destroyForcibly() : handle.destroy(), handle.onExit().get().equals(handle), child.waitFor(), handle.isAlive(), handle.destroy()));
        }
    }
}
