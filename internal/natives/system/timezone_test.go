package system

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestRulesInTZ(t *testing.T) {
	summer := time.Date(2030, time.July, 1, 0, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{"JST-9": "+09:00", "<-0330>3:30": "-03:30", "CET-1CEST,M3.5.0,M10.5.0/3": "+02:00", "No/Where": "+00:00"} {
		if got := summer.In(locationFor(tz)).Format("-07:00"); got != want {
			t.Errorf("%s: got %s, want %s", tz, got, want)
		}
	}
}

func TestIdentifyZone(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("zoneinfo/Europe", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"zoneinfo/UTC": "zero", "zoneinfo/Europe/Oslo": "plus", "copy": "plus", "other": "less"} {
		if err := os.WriteFile(filepath.FromSlash(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("../share//zoneinfo/Asia/Tokyo", "link"); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{"link": "Asia/Tokyo", "copy": "Europe/Oslo", "other": "", "missing": ""} {
		if got := identifyZone(file, "zoneinfo"); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
