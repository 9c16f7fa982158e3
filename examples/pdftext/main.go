// Pdftext prints the text of a PDF file, using Apache PDFBox 2 (Debian's libpdfbox2-java).
//
//	go run ./examples/pdftext < report.pdf
package main

import (
	"context"
	"io"
	"log"
	"os"

	"github.com/cortadovm/cortado"
)

var jars = []string{"/usr/share/java/pdfbox2.jar", "/usr/share/java/fontbox2.jar", "/usr/share/java/commons-logging.jar"}

func main() {
	if err := run(context.Background(), os.Stdin, os.Stdout, ""); err != nil {
		log.Fatal(err)
	}
}

// run keeps what PDFBox learns of the system's fonts in a folder. If there is no such folder, that is the user's home.
func run(ctx context.Context, pdf io.Reader, out io.Writer, fontCache string) error {
	vm, err := cortado.New(ctx, cortado.Config{ClassPath: jars, Properties: map[string]string{
		"org.apache.commons.logging.Log": "org.apache.commons.logging.impl.NoOpLog",
		"pdfbox.fontcache":               fontCache,
	}})
	if err != nil {
		return err
	}
	defer vm.Close() //nolint:errcheck // the text has been written

	// The reader becomes an InputStream, which chooses among the overloads of load.
	document, err := vm.Call(ctx, "org.apache.pdfbox.pdmodel.PDDocument.load", pdf)
	if err != nil {
		return err
	}
	stripper, err := vm.New(ctx, "org.apache.pdfbox.text.PDFTextStripper")
	if err != nil {
		return err
	}
	result, err := stripper.Call(ctx, "getText", document)
	if err != nil {
		return err
	}
	text, err := cortado.As[string](result)
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}
