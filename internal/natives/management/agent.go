package management

import (
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static jdk/internal/vm/VMSupport.initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;
func initAgentProperties(t *vm.Thread, properties heap.Ref) (heap.Ref, error) {
	held, options, s := t.Hold(properties), t.VM().Options(), scope{t: t}
	command, _ := options.Property("sun.java.command")
	for _, p := range [...][2]string{{"sun.java.command", command}, {"sun.jvm.flags", ""}, {"sun.jvm.args", strings.Join(options.Arguments, " ")}} {
		if key, text := s.text(p[0]), s.text(p[1]); s.err == nil {
			_, s.err = t.CallMethod(held.Ref(), "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", value(key), value(text))
		}
	}
	return held.Ref(), s.err
}

// temporaryDirectory is where tools look for a VM's files, whatever java.io.tmpdir says.
//
//java:static jdk/internal/vm/VMSupport.getVMTemporaryDirectory()Ljava/lang/String;
func temporaryDirectory(t *vm.Thread) (heap.Ref, error) { return t.NewString("/tmp") }
