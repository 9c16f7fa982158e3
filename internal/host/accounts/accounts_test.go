package accounts

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLookups(t *testing.T) {
	path := filepath.Join(t.TempDir(), "passwd")
	const content = "#old:x:7:7::/old:\n\n+::::::\nweb:x:7:9:Web:/srv/web:/bin/sh\nstaff:x:4294967294:web"
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, _ := Database(path).ByID(7); got != (Account{"web", 7, "/srv/web"}) {
		t.Errorf("id 7 is %v", got)
	}
	if got, _ := Database(path).ByName("staff"); got.ID != 4294967294 {
		t.Errorf("staff is %v", got)
	}
	if got, found := Database(path).ByID(0); found {
		t.Errorf("id 0 is %v", got)
	}
}
