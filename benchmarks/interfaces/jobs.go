package main

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/jdbc"
)

// job is a row for work inside a process. Peer.java has it under the same name, and must give the same checksum.
type job struct {
	name string
	// start prepares, and returns the work to time.
	start func(ctx context.Context, vm *cortado.VM) func() int
}

var libraries = pathOf("gson", "xz", "joda-time", "hsqldb", "derby")

func jobs() []job {
	all := []job{
		{"Go API, Gson, 3 records", reformat(3)},
		{"Go API, Gson, 10,000 records", reformat(10_000)},
		{"Go API, XZ, 1 kB of streams", compress(10)},
		{"Go API, XZ, 1 MB of streams", compress(10_000)},
		{"Go API, a Joda-Time date in three calls", dates},
	}
	for _, db := range [][2]string{{"HSQLDB", "jdbc:hsqldb:mem:shop"}, {"Derby", "jdbc:derby:memory:shop;create=true"}} {
		name := "jdbc, " + db[0] + ", "
		all = append(all,
			job{name + "look-up", onTable(db[1], false, lookUp)},
			job{name + "look-up with a context", onTable(db[1], true, lookUp)},
			job{name + "update", onTable(db[1], false, update)},
			job{name + "scan of 10,000 rows", onTable(db[1], false, scan("select id, name, price from item"))},
			job{name + "report on 10,000 rows", onTable(db[1], false, scan("select count(*), name, sum(price) from item group by name"))})
	}
	return all
}

func (b *bench) timeJobs() {
	const duration = 1500 * time.Millisecond
	for _, j := range jobs() {
		if !b.only.MatchString(j.name) {
			continue
		}
		var want int
		var peer time.Duration
		java := exec.Command(b.tool("java"), "-cp", libraries+":classes", "Peer", j.name, fmt.Sprint(duration.Nanoseconds()))
		java.Stderr = os.Stderr
		must(fmt.Sscan(string(must(java.Output())), &want, &peer))

		ctx, cancel := context.WithCancel(context.Background())
		vm := must(cortado.New(ctx, cortado.Config{ClassPath: strings.Split(libraries, ":")}))
		work := j.start(ctx, vm)
		if got := work(); got != want {
			panic(fmt.Sprintf("%s: got %d, want %d", j.name, got, want))
		}
		printRow(j.name, peer, best(work, duration))
		check(vm.Close())
		cancel()
	}
}

// best returns the time of one piece of work, in the best of rounds that are long enough to collect garbage.
func best(work func() int, duration time.Duration) time.Duration {
	const rounds = 15
	shortest := time.Duration(1 << 62)
	for range rounds {
		start, count := time.Now(), 0
		for batch := 1; time.Since(start) < duration/rounds; batch = count/8 + 1 {
			for range batch {
				work()
			}
			count += batch
		}
		shortest = min(shortest, time.Since(start)/time.Duration(count))
	}
	return shortest
}

func document(records int) string {
	parts := make([]string, records)
	for i := range parts {
		parts[i] = fmt.Sprintf(`{"id":%d,"name":"café %d","tags":["hot","%d €"],"note":"a drink of the house","sold":true}`, i, i*7919%1000, i%13)
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func reformat(records int) func(context.Context, *cortado.VM) func() int {
	return func(ctx context.Context, vm *cortado.VM) func() int {
		text := document(records)
		gson := must(must(must(vm.New(ctx, "com.google.gson.GsonBuilder")).Call(ctx, "setPrettyPrinting")).Call(ctx, "create"))
		return func() int {
			tree := must(vm.Call(ctx, "com.google.gson.JsonParser.parseString", text))
			return strings.Count(must(cortado.As[string](must(gson.Call(ctx, "toJson", tree)))), "\n")
		}
	}
}

func compress(records int) func(context.Context, *cortado.VM) func() int {
	return func(ctx context.Context, vm *cortado.VM) func() int {
		data, options := []byte(document(records)), must(vm.New(ctx, "org.tukaani.xz.LZMA2Options", 0))
		return func() int {
			var packed bytes.Buffer
			out := must(cortado.As[io.WriteCloser](must(vm.New(ctx, "org.tukaani.xz.XZOutputStream", &packed, options))))
			must(out.Write(data))
			check(out.Close())
			size := packed.Len()
			in := must(cortado.As[io.Reader](must(vm.New(ctx, "org.tukaani.xz.XZInputStream", &packed))))
			return size + len(must(io.ReadAll(in)))
		}
	}
}

func dates(ctx context.Context, vm *cortado.VM) func() int {
	format := must(must(vm.Call(ctx, "org.joda.time.format.DateTimeFormat.forPattern", "yyyy-MM-dd HH:mm")).Call(ctx, "withZoneUTC"))
	return func() int {
		later := must(must(format.Call(ctx, "parseDateTime", "2024-01-31 08:15")).Call(ctx, "plusMonths", 13))
		return len(must(cortado.As[string](must(format.Call(ctx, "print", later)))))
	}
}

const tableRows = 10_000

func onTable(url string, cancellable bool, start func(context.Context, *sql.DB) func() int) func(context.Context, *cortado.VM) func() int {
	return func(ctx context.Context, vm *cortado.VM) func() int {
		db := jdbc.Open(vm, url, nil)
		must(db.Exec("create table item(id int primary key, name varchar(40), price double)"))
		insert := must(db.Prepare("insert into item values (?, ?, ?)"))
		for i := range tableRows {
			must(insert.Exec(i, fmt.Sprint("item ", i%100), float64(i)/4))
		}
		if !cancellable {
			ctx = context.Background()
		}
		return start(ctx, db)
	}
}

func lookUp(ctx context.Context, db *sql.DB) func() int {
	statement, id := must(db.Prepare("select name, price from item where id = ?")), 0
	return func() int {
		var name string
		var price float64
		id = (id + 7919) % tableRows
		check(statement.QueryRowContext(ctx, id).Scan(&name, &price))
		return len(name) + int(price)
	}
}

func update(ctx context.Context, db *sql.DB) func() int {
	statement, id := must(db.Prepare("update item set price = ? where id = ?")), 0
	return func() int {
		id = (id + 7919) % tableRows
		return int(must(must(statement.ExecContext(ctx, 2.5, id)).RowsAffected()))
	}
}

func scan(query string) func(context.Context, *sql.DB) func() int {
	return func(ctx context.Context, db *sql.DB) func() int {
		statement := must(db.Prepare(query))
		return func() (sum int) {
			var id int64
			var name string
			var price float64
			rows := must(statement.QueryContext(ctx))
			for rows.Next() {
				check(rows.Scan(&id, &name, &price))
				sum += int(id) + len(name) + int(price)
			}
			check(rows.Err())
			return sum
		}
	}
}
