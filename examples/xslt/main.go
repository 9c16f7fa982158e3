// Xslt transforms XML with an XSLT 3.0 stylesheet, using Saxon (Debian's libsaxonhe-java).
//
//	go run ./examples/xslt examples/xslt/totals.xsl < examples/xslt/orders.xml
package main

import (
	"bytes"
	"context"
	"io"
	"log"
	"os"

	"github.com/cortadovm/cortado"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: xslt stylesheet < input > output")
	}
	if err := run(context.Background(), os.Args[1], os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// listener implements javax.xml.transform.ErrorListener. An error that it returns ends the transformation.
type listener struct{}

func (listener) Warning(problem error)          { log.Print(problem) }
func (listener) Error(problem error) error      { return problem }
func (listener) FatalError(problem error) error { return problem }

func run(ctx context.Context, stylesheet string, in io.Reader, out io.Writer) error {
	rules, err := os.ReadFile(stylesheet)
	if err != nil {
		return err
	}
	vm, err := cortado.New(ctx, cortado.Config{ClassPath: []string{"/usr/share/java/Saxon-HE.jar"}})
	if err != nil {
		return err
	}
	defer vm.Close() //nolint:errcheck // the output has been written

	// A typed func says once which overload is meant.
	newSource, err := cortado.Func[func(io.Reader) cortado.Value](ctx, vm, "javax.xml.transform.stream.StreamSource.new(InputStream)")
	if err != nil {
		return err
	}
	factory, err := vm.New(ctx, "net.sf.saxon.TransformerFactoryImpl")
	if err != nil {
		return err
	}
	if _, err := factory.Call(ctx, "setErrorListener", listener{}); err != nil {
		return err
	}
	transformer, err := factory.Call(ctx, "newTransformer", newSource(bytes.NewReader(rules)))
	if err != nil {
		return err
	}
	result, err := vm.New(ctx, "javax.xml.transform.stream.StreamResult", out)
	if err == nil {
		_, err = transformer.Call(ctx, "transform", newSource(in), result)
	}
	return err
}
