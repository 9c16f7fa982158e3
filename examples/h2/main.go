// H2 queries an SQL database that runs inside the program (Debian's libh2-java).
//
//	go run ./examples/h2
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/jdbc"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	vm, err := cortado.New(ctx, cortado.Config{ClassPath: []string{"/usr/share/java/h2.jar"}})
	if err != nil {
		return err
	}
	defer vm.Close() //nolint:errcheck // the database is in memory
	db := jdbc.Open(vm, "jdbc:h2:mem:shop", nil)
	defer db.Close() //nolint:errcheck // as above

	if _, err := db.ExecContext(ctx, "create table sale(drink varchar, price decimal(6, 2))"); err != nil {
		return err
	}
	for _, sale := range [][2]string{{"cortado", "2.10"}, {"tea", "1.80"}, {"cortado", "2.20"}} {
		if _, err := db.ExecContext(ctx, "insert into sale values (?, ?)", sale[0], sale[1]); err != nil {
			return err
		}
	}
	rows, err := db.QueryContext(ctx, "select drink, count(*), sum(price) from sale group by drink order by 3 desc")
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // Err reports it
	for rows.Next() {
		var drink, takings string
		var cups int
		if err := rows.Scan(&drink, &cups, &takings); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s: %d for %s\n", drink, cups, takings); err != nil {
			return err
		}
	}
	return rows.Err()
}
