//go:build workloads

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// jail defines a shell function that runs a command with nothing but the folder root: no JDK, no
// /proc, no /dev and no C library.
const jail = `
jailed() {
	chroot=$(PATH=$PATH:/usr/sbin:/sbin command -v chroot)
	if [ $(id -u) = 0 ]; then env -i HOME=/home $chroot root "$@"; else unshare -r env -i HOME=/home $chroot root "$@"; fi
}
mkdir root
`

func wantLines(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(output, text) {
			t.Errorf("no %q in:\n%s", text, output)
		}
	}
}

func TestABundleOfH2RunsWithoutJava(t *testing.T) {
	t.Parallel()
	wantLines(t, shell(t, jail+`
$CORTADO bundle -o root/h2 -cp /usr/share/java/h2.jar org.h2.tools.Shell -url jdbc:h2:/shop
jailed /h2 -sql "create table t(n int) as select x from system_range(1, 100)"
jailed /h2 -sql "select 'sum ' || sum(n), timestamp with time zone '2024-07-01 12:00Z' at time zone 'Asia/Tokyo' from t"
echo $(ls root/home/.cache/cortado/*.layer | wc -l) layers
`, nil), "Packing", "java.sql", "sum 5050", "2024-07-01 21:00:00+09", "2 layers")
}

func TestABundleTakesItsLibrariesAndNamesWhatIsLeftOut(t *testing.T) {
	t.Parallel()
	const program = `
import java.nio.file.*;
import java.util.*;
public class App {
    public static void main(String[] args) throws Exception {
        System.out.println(Near.NAME + Far.NAME + System.getProperty("p") + List.of(args));
        System.out.println(String.format(Locale.GERMANY, "%,.1f", 1234.5) + " " + java.nio.charset.Charset.isSupported("IBM037"));
        try (var modules = Files.list(FileSystems.getFileSystem(java.net.URI.create("jrt:/")).getPath("/modules"))) {
            System.out.println("jrt " + (modules.count() == ModuleLayer.boot().modules().size()));
        }
        var trusted = javax.net.ssl.TrustManagerFactory.getInstance("PKIX");
        trusted.init((java.security.KeyStore) null);
        System.out.println("roots " + (((javax.net.ssl.X509TrustManager) trusted.getTrustManagers()[0]).getAcceptedIssuers().length > 0));
        System.out.println(Class.forName("javax.script.Bindings"));
        System.out.println(Class.forName(args[args.length - 1]));
    }
}
class Near { static String NAME = "near "; }
class Far { static String NAME = "far "; }`
	classes := jdktest.Compile(t, map[string]string{"App.java": program})
	wantLines(t, shell(t, jail+`
jar="`+jdktest.Tool(t, "jar")+` -J-XX:TieredStopAtLevel=1"
mkdir lib; printf 'Main-Class: App\nClass-Path: lib/near.jar %s/far.jar\n' $PWD > manifest
$jar -cf lib/near.jar -C `+classes+` Near.class; $jar -cf far.jar -C `+classes+` Far.class; $jar -cfm app.jar manifest -C `+classes+` App.class
$CORTADO bundle -Dp=kept -jar app.jar -o root/app -- -o
$CORTADO bundle -o root/whole --add-modules java.sql --omit-modules jdk.localedata -jar app.jar
$CORTADO bundle -o far.jar -jar app.jar || $CORTADO bundle -o x -jar far.jar || $CORTADO bundle -o x --add-modules java.none -jar app.jar || true
jailed /app java.sql.Date || echo code $?
jailed /whole java.sql.Date
echo damaged > far.jar; root/whole java.sql.Time
ls
`, nil), "near far kept[-o, java.sql.Date]\n1.234,5 true\njrt true\nroots true\ninterface javax.script.Bindings",
		"ClassNotFoundException: java.sql.Date (the module java.sql was left out", "--add-modules java.sql", "code 1",
		"1,234.5 true", "class java.sql.Date", "class java.sql.Time",
		"far.jar is also an input", "far.jar has no Main-Class", `no module "java.none"`, "app.jar\nfar.jar\nlib\nmanifest\nroot\n")
}

func TestBundlesOfModulesAndAgents(t *testing.T) {
	t.Parallel()
	const agent = `
import java.lang.instrument.*;
public class Agent {
    public static void premain(String options, Instrumentation vm) {
        System.out.println("agent " + options + " " + Helper.class.getClassLoader() + " " + Tool.NAME + " " + (vm.getObjectSize("") > 0));
    }
    public static void agentmain(String options, Instrumentation vm) { System.out.println("launcher agent " + (vm != null)); }
    public static void main(String[] args) { System.out.println("main of the agent"); }
}
class Tool { static String NAME = "tool"; }`
	wantLines(t, shell(t, jail+`
jar="`+jdktest.Tool(t, "jar")+` -J-XX:TieredStopAtLevel=1"
mkdir -p shop/shop till/till mods agent/lib
echo 'module shop { requires java.sql; uses java.lang.Runnable; }' > shop/module-info.java; mv Shop.java shop/shop
echo 'module till { requires java.xml; provides java.lang.Runnable with till.Till; }' > till/module-info.java; mv Till.java till/till
javac="`+jdktest.Tool(t, "javac")+` -J-XX:TieredStopAtLevel=1"
$javac -d out --module-source-path . -m shop,till; $javac -d classes Agent.java Helper.java
$jar -cfe mods/shop.jar shop.Shop -C out/shop .
$CORTADO bundle -o root/modules -p mods:out/till -m shop
jailed /modules one

printf 'Premain-Class: Agent\nBoot-Class-Path: lib/boot.jar\nClass-Path: lib/tool.jar\n' > manifest
$jar -cfm agent/agent.jar manifest -C classes Agent.class; $jar -cf agent/lib/boot.jar -C classes Helper.class; $jar -cf agent/lib/tool.jar -C classes Tool.class
$CORTADO bundle -o root/watched -javaagent:agent/agent.jar=a=b -p out -m shop/shop.Shop
jailed /watched two

printf 'Main-Class: Agent\nLauncher-Agent-Class: Agent\n' > manifest; $jar -cfm self.jar manifest -C classes .
$CORTADO bundle -o root/self -jar self.jar
jailed /self
`, map[string]string{
		"Agent.java": agent, "Helper.java": "public class Helper {}",
		"Shop.java": `package shop; public class Shop { public static void main(String[] args) {
            System.out.print(Shop.class.getModule() + " " + args[0] + " ");
            java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run);
        } }`,
		"Till.java": `package till; public class Till implements Runnable { public void run() { System.out.println("rings"); } }`,
	}), "module shop one rings", "agent a=b null tool true\nmodule shop two rings", "launcher agent true\nmain of the agent")
}

func TestAModuleElsewhereEmbedsItsRuntime(t *testing.T) {
	t.Parallel()
	const program = `package main

import (
	"context"
	"embed"
	"fmt"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/jdbc"
)

//go:embed jre.zip
var jre []byte

//go:embed lib
var jars embed.FS

func main() {
	vm, err := cortado.New(context.Background(), cortado.Config{Runtime: jre, ClassFS: jars})
	if err != nil {
		panic(err)
	}
	var answer string
	fmt.Println(jdbc.Open(vm, "jdbc:h2:mem:", nil).QueryRow("select 'the answer is ' || 6 * ?", 7).Scan(&answer), answer, vm.Close())
}`
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	// A workspace, unlike a replace directive, reuses the packages that are already compiled.
	// The outer go command has fetched what the module needs, and its caches are not in the harness's environment.
	goCommand := "env"
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name == "HOME" || name == "PATH" || strings.HasPrefix(name, "GO") || name == "XDG_CACHE_HOME" {
			goCommand += " '" + strings.ReplaceAll(entry, "'", `'\''`) + "'"
		}
	}
	wantLines(t, shell(t, jail+`
mkdir lib; cp /usr/share/java/h2.jar lib
printf 'module example.com/shop\ngo 1.26.0\n' > go.mod
`+goCommand+` go work init . "`+checkout+`"
$CORTADO runtime -o jre.zip --omit-modules java.desktop,jdk.compiler lib/h2.jar
`+goCommand+` CGO_ENABLED=0 go build -trimpath -buildvcs=false -o root/shop .
jailed /shop
`, map[string]string{"main.go": program}), "<nil> the answer is 42 <nil>")
}
