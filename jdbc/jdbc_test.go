//go:build workloads

package jdbc_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cortadovm/cortado"
	"github.com/cortadovm/cortado/jdbc"
)

// h2 is from Debian's libh2-java, which `make packages` installs.
const h2 = "/usr/share/java/h2.jar"

func ok[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMain(m *testing.M) {
	cache := ok(os.MkdirTemp("", "cortado-cache-"))
	defer func() { _ = os.RemoveAll(cache) }()
	if err := os.Setenv("CORTADO_CACHE", cache); err != nil {
		panic(err)
	}
	m.Run()
}

// start uses a zone far from UTC, which no result may depend on.
func start(t testing.TB) *cortado.VM {
	ok(os.Stat(h2))
	vm := ok(cortado.New(t.Context(), cortado.Config{ClassPath: []string{h2}, Stdout: io.Discard,
		Properties: map[string]string{"user.timezone": "America/Los_Angeles", "h2.bindAddress": "127.0.0.1"}}))
	t.Cleanup(func() { must(t, vm.Close()) })
	return vm
}

func open(t testing.TB, vm *cortado.VM, url string) *sql.DB {
	db := jdbc.Open(vm, url, map[string]string{"user": "sa", "password": "secret"})
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func TestEmbedded(t *testing.T) {
	exercise(t, open(t, start(t), "jdbc:h2:"+t.TempDir()+"/db"))
}

func TestThroughTheServer(t *testing.T) {
	ctx, serverVM := t.Context(), start(t)
	server := ok(serverVM.Call(ctx, "org.h2.tools.Server.createTcpServer", "-tcpPort", "0", "-ifNotExists", "-baseDir", t.TempDir()))
	ok(server.Call(ctx, "start"))
	db := open(t, start(t), fmt.Sprintf("jdbc:h2:tcp://127.0.0.1:%s/db", ok(server.Call(ctx, "getPort"))))
	exercise(t, db)

	db.SetMaxIdleConns(0)
	db.SetMaxIdleConns(1)
	must(t, db.PingContext(ctx))
	must(t, serverVM.Close())
	if err := db.PingContext(ctx); err == nil {
		t.Error("a server that has gone answers")
	}
}

func exercise(t *testing.T, db *sql.DB) {
	for name, test := range map[string]func(*testing.T, *sql.DB){
		"types": testTypes, "statements": testStatements, "transactions": testTransactions, "cancellation": testCancellation,
	} {
		t.Run(name, func(t *testing.T) { test(t, db) })
	}
}

func testTypes(t *testing.T, db *sql.DB) {
	east := time.FixedZone("", 9*3600)
	moment := time.Date(2024, 3, 10, 2, 30, 1, 123456789, east)
	for i, c := range []struct {
		sqlType  string
		in, want any
	}{
		{"boolean", false, false}, {"boolean", true, true}, {"tinyint", 0, int64(0)}, {"bigint", math.MinInt64, int64(math.MinInt64)},
		{"double", 0.1, 0.1}, {"real", 0.5, 0.5}, {"varchar", "", ""}, {"varchar", "é😀'; --", "é😀'; --"},
		{"clob", strings.Repeat("é", 100_000), strings.Repeat("é", 100_000)}, {"varbinary", []byte{}, []byte{}}, {"blob", []byte{0, 255}, []byte{0, 255}},
		{"decimal(30,2)", "1234567890123456789012.50", "1234567890123456789012.50"}, {"decimal(9,3)", big.NewRat(-1, 8), "-0.125"},
		{"decimal(20)", uint64(math.MaxUint64), "18446744073709551615"},
		{"uuid", "123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000"}, {"enum('a','b')", "b", "b"},
		{"int array", []any{1, nil}, []any{int32(1), nil}},
		{"timestamp(9)", moment, moment.UTC()}, {"timestamp", time.Time{}, time.Time{}},
		{"timestamp", time.Date(2024, 3, 10, 2, 30, 0, 0, time.UTC), time.Date(2024, 3, 10, 2, 30, 0, 0, time.UTC)}, // Los Angeles skipped it
		{"timestamp(9) with time zone", moment, moment},
		{"date", moment, time.Date(2024, 3, 10, 0, 0, 0, 0, time.UTC)}, {"time(9)", moment, time.Date(0, 1, 1, 2, 30, 1, 123456789, time.UTC)},
	} {
		ok(db.Exec(fmt.Sprintf("create table types%d(id int, v %s)", i, c.sqlType)))
		ok(db.Exec(fmt.Sprintf("insert into types%d values (1, ?), (2, ?)", i), c.in, nil))
		var got, null any
		must(t, db.QueryRow(fmt.Sprintf("select a.v, b.v from types%d a, types%[1]d b where a.id = 1 and b.id = 2", i)).Scan(&got, &null))
		if reflect.TypeOf(got) != reflect.TypeOf(c.want) || fmt.Sprint(got) != fmt.Sprint(c.want) || null != nil {
			t.Errorf("%s: got %.80v (%[2]T) and %v, want %.80v and nil", c.sqlType, got, null, c.want)
		}
	}
}

func testStatements(t *testing.T, db *sql.DB) {
	ok(db.Exec("create table item(id bigint auto_increment primary key, name varchar(20) not null unique, price decimal(8,2))"))
	insert := ok(db.Prepare("-- one item\ninsert into item(name, price) values (?, ?)"))
	defer func() { must(t, insert.Close()) }()
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() { ok(insert.Exec(fmt.Sprint("item ", i), sql.NullFloat64{Float64: float64(i), Valid: i > 0})) })
	}
	group.Wait()
	if id := ok(ok(insert.Exec("last", 1)).LastInsertId()); id != 9 {
		t.Errorf("the id is %d", id)
	}
	if n := ok(ok(db.Exec("update item set price = price * 2 where price is not null")).RowsAffected()); n != 8 {
		t.Errorf("%d rows were changed", n)
	}
	_, err := insert.Exec("last", 2)
	failure, _ := errors.AsType[*jdbc.Error](err)
	if _, isException := errors.AsType[*cortado.Exception](err); failure == nil || failure.SQLState != "23505" || failure.Code != 23505 || !isException {
		t.Errorf("a duplicate gives %v", err)
	}
	if _, err := insert.Exec("short"); err == nil {
		t.Error("an argument of the last execution was used again")
	}
	if _, err := insert.Exec(sql.Named("name", "x"), 1); err == nil {
		t.Error("a named argument was accepted")
	}

	rows := ok(db.Query("select name label, price from item where id < ?", 0))
	types := ok(rows.ColumnTypes())
	length, _ := types[0].Length()
	precision, scale, _ := types[1].DecimalSize()
	nullable, _ := types[1].Nullable()
	if got := fmt.Sprintln(types[0].Name(), types[0].DatabaseTypeName(), types[0].ScanType(), length, precision, scale, nullable, rows.Next(), rows.NextResultSet(), rows.Err()); got != "LABEL CHARACTER VARYING string 20 8 2 true false false <nil>\n" {
		t.Error(got)
	}
	if err := db.QueryRow("update item set price = 0").Scan(); !errors.Is(err, sql.ErrNoRows) {
		t.Errorf("a query without results gives %v", err)
	}
}

func testTransactions(t *testing.T, db *sql.DB) {
	ctx := t.Context()
	ok(db.Exec("create table ledger(n int)"))
	count := func() (n int) {
		must(t, db.QueryRow("select count(*) from ledger").Scan(&n))
		return n
	}
	conn := ok(db.Conn(ctx))
	defer func() { must(t, conn.Close()) }()
	const isolation = "select isolation_level from information_schema.sessions where session_id = session_id()"
	for i, end := range []func(*sql.Tx) error{(*sql.Tx).Rollback, (*sql.Tx).Commit} {
		tx := ok(conn.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelSerializable}))
		var inside, after string
		must(t, tx.QueryRow(isolation).Scan(&inside))
		ok(tx.Exec("insert into ledger values (1)"))
		before := count()
		must(t, end(tx))
		must(t, conn.QueryRowContext(ctx, isolation).Scan(&after))
		if before != 0 || count() != i || inside != "SERIALIZABLE" || after != "READ COMMITTED" {
			t.Errorf("%d rows before the end and %d after; %s, then %s", before, count(), inside, after)
		}
	}
	if ok(conn.ExecContext(ctx, "insert into ledger values (2)")); count() != 2 {
		t.Error("auto-commit is not back")
	}
	if _, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelLinearizable}); err == nil {
		t.Error("an unknown level was accepted")
	}
}

func testCancellation(t *testing.T, db *sql.DB) {
	const endless = "select count(*) from system_range(1, 1000000000) a, system_range(1, 1000000000) b where a.x + b.x < 0"
	ok(db.Exec("create table kept(n int)"))
	conn := ok(db.Conn(t.Context()))
	defer func() { must(t, conn.Close()) }()
	tx := ok(conn.BeginTx(t.Context(), nil))
	ok(tx.Exec("insert into kept values (1)"))
	statement := ok(tx.Prepare(endless))
	for _, after := range []time.Duration{time.Microsecond, 100 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), after)
		if err := statement.QueryRowContext(ctx).Scan(new(int)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		cancel()
		ok(tx.Exec("insert into kept values (2)")) // it waits until the database has really stopped
	}
	must(t, tx.Commit())
	var n int
	if must(t, db.QueryRow("select sum(n) from kept").Scan(&n)); n != 5 {
		t.Errorf("the transaction left %d", n)
	}
}

func TestAMissingDriverIsNamed(t *testing.T) {
	if err := open(t, start(t), "jdbc:absent:x").Ping(); err == nil || !strings.Contains(err.Error(), "No suitable driver") {
		t.Errorf("got %v", err)
	}
}

func Example() {
	vm, err := cortado.New(context.Background(), cortado.Config{ClassPath: []string{"/usr/share/java/h2.jar"}})
	if err != nil {
		panic(err)
	}
	defer vm.Close() //nolint:errcheck // an example
	db := jdbc.Open(vm, "jdbc:h2:mem:", nil)
	defer db.Close() //nolint:errcheck // an example

	var answer int
	if err := db.QueryRow("select 6 * ?", 7).Scan(&answer); err != nil {
		panic(err)
	}
	fmt.Println(answer)
	// Output: 42
}
