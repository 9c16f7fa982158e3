package unpack

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/sys/unix"
)

func unpacked(t *testing.T, cache, contents string) Folder {
	t.Helper()
	folder, classPath, err := ClassFS(cache, fstest.MapFS{"lib/a.jar": {Data: []byte(contents)}, "b.txt": {}})
	if err != nil {
		t.Error(err)
		return folder
	}
	if data, err := os.ReadFile(classPath[1]); string(data) != contents || len(classPath) != 2 {
		t.Errorf("got %q, %v, in %q", data, err, classPath)
	}
	return folder
}

func TestFoldersAreSharedMendedAndTrimmed(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "cache")
	var group sync.WaitGroup
	var folders [8]Folder
	for i := range folders {
		group.Go(func() { folders[i] = unpacked(t, cache, "one") })
	}
	group.Wait()
	for _, folder := range folders {
		if _ = unix.Close(folder.Lock); folder.Path != folders[0].Path {
			t.Errorf("equal files are in %s and %s", folder.Path, folders[0].Path)
		}
	}
	if err := os.Truncate(filepath.Join(folders[0].Path, "lib/a.jar"), 1); err != nil {
		t.Fatal(err)
	}
	idle, inUse := unpacked(t, cache, "one"), unpacked(t, cache, "two")
	defer unix.Close(inUse.Lock) //nolint:errcheck // it was only locked
	_ = unix.Close(idle.Lock)
	if err := Trim(cache, 0); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(cache, storeName, "*")); len(left) != 1 || left[0] != inUse.Path {
		t.Errorf("left %q, want %s", left, inUse.Path)
	}
}

func TestAFolderThatOthersCanWriteIsNotUsed(t *testing.T) {
	shared, temporary := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	if err := os.Chmod(shared, 0o777); err != nil {
		t.Fatal(err)
	}
	folder := unpacked(t, shared, "one")
	if _ = unix.Close(folder.Lock); !strings.HasPrefix(folder.Path, temporary) {
		t.Errorf("it went to %s", folder.Path)
	}
}

func zipOf(entries ...string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for i := 0; i < len(entries); i += 2 {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: entries[i]})
		_, _ = entry.Write([]byte(entries[i+1]))
	}
	_ = w.Close()
	return data.Bytes()
}

func TestBadRuntimesAreRefused(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "cache")
	for want, data := range map[string][]byte{
		"not a valid zip":         []byte("text"),
		"has no cortado-format":   zipOf("release", ""),
		`format "2", and`:         zipOf(FormatEntry, "2\n"),
		"leads out of its folder": zipOf(FormatEntry, "1\r\n", "../x", ""),
		"release: zip: checksum":  bytes.Replace(zipOf(FormatEntry, "1", "release", "whole"), []byte("whole"), []byte("holed"), 1),
	} {
		if _, err := Runtime(cache, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(cache, storeName, "*")); len(left) != 0 {
		t.Errorf("left %q", left)
	}
}
