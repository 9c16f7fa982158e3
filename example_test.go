package cortado_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"github.com/cortadovm/cortado"
)

// The examples use ok, which panics at an error, where a program would handle it.

func Example() {
	ctx := context.Background()
	vm := ok(cortado.New(ctx, cortado.Config{}))
	defer vm.Close() //nolint:errcheck // an example

	larger := ok(vm.Call(ctx, "java.lang.Math.max", 3, 4))
	fmt.Println(ok(cortado.As[int](larger)))

	list := ok(vm.New(ctx, "java.util.ArrayList", []string{"pear", "banana"}))
	ok(list.Call(ctx, "add", "fig"))
	ok(list.Call(ctx, "sort", func(a, b string) int { return len(a) - len(b) }))
	fmt.Println(ok(cortado.As[[]string](list)))
	// Output:
	// 4
	// [fig pear banana]
}

func ExampleFunc() {
	ctx := context.Background()
	vm := ok(cortado.New(ctx, cortado.Config{}))
	defer vm.Close() //nolint:errcheck // an example

	parse := ok(cortado.Func[func(context.Context, string) (int32, error)](ctx, vm, "java.lang.Integer.parseInt"))
	fmt.Println(parse(ctx, "42"))

	_, err := parse(ctx, "forty-two")
	if exception, ok := errors.AsType[*cortado.Exception](err); ok {
		fmt.Println(exception.Class, "in", exception.Stack[len(exception.Stack)-1].Method)
	}
	// Output:
	// 42 <nil>
	// java.lang.NumberFormatException in parseInt
}

func ExampleAs_streams() {
	ctx := context.Background()
	vm := ok(cortado.New(ctx, cortado.Config{}))
	defer vm.Close() //nolint:errcheck // an example

	decoder := ok(vm.Call(ctx, "java.util.Base64.getDecoder"))
	stream := ok(decoder.Call(ctx, "wrap", strings.NewReader("Y29ydGFkbw==")))
	ok(io.Copy(os.Stdout, ok(cortado.As[io.Reader](stream))))
	// Output: cortado
}

func ExampleVM_Call_timeout() {
	vm := ok(cortado.New(context.Background(), cortado.Config{}))
	defer vm.Close() //nolint:errcheck // an example

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err := vm.Call(ctx, "java.lang.Thread.sleep", time.Hour)
	fmt.Println(err)
	fmt.Println(vm.Call(context.Background(), "java.lang.String.join", " ", "still", "usable"))
	// Output:
	// context deadline exceeded
	// still usable <nil>
}

// squares implements java.util.Iterator.
type squares struct{ n, last int }

func (s *squares) HasNext() bool { return s.n < s.last }

func (s *squares) Next() int {
	s.n++
	return s.n * s.n
}

func ExampleVM_Convert() {
	ctx := context.Background()
	vm := ok(cortado.New(ctx, cortado.Config{}))
	defer vm.Close() //nolint:errcheck // an example

	iterator := ok(vm.Convert(ctx, "java.util.Iterator", &squares{last: 3}))
	ok(iterator.Call(ctx, "forEachRemaining", func(n int) { fmt.Println(n) }))
	// Output:
	// 1
	// 4
	// 9
}

func ExampleVM_Bind() {
	ctx := context.Background()
	// The class path has: class Natives { static final int ANSWER = twice(21); static native int twice(int n); }
	vm := ok(cortado.New(ctx, cortado.Config{ClassPath: fixture()}))
	defer vm.Close() //nolint:errcheck // an example

	if err := vm.Bind(ctx, "Natives.twice", func(n int32) int32 { return 2 * n }); err != nil {
		panic(err)
	}
	fmt.Println(ok(vm.Get(ctx, "Natives.ANSWER")))
	// Output: 42
}

func ExampleConfig_classFS() {
	ctx := context.Background()
	files := fstest.MapFS{"menu.properties": {Data: []byte("special=cortado")}} // usually an embed.FS with jars
	vm := ok(cortado.New(ctx, cortado.Config{ClassFS: files}))
	defer vm.Close() //nolint:errcheck // an example

	menu := ok(vm.Call(ctx, "java.util.ResourceBundle.getBundle", "menu"))
	fmt.Println(ok(menu.Call(ctx, "getString", "special")))
	// Output: cortado
}

func ExampleRun() {
	config := cortado.Config{Stdout: os.Stdout}
	if err := cortado.Run(context.Background(), config, "java", "examples/hello/Hello.java", "Go"); err != nil {
		panic(err)
	}
	// Output:
	// Hello, Go!
	// This is Java 25 on Cortado 64-Bit Server VM.
}
