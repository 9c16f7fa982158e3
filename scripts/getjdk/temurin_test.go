package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// serve publishes a tiny JDK, and returns the address that redirects to it.
func serve(t *testing.T, damaged bool) string {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	files := tar.NewWriter(compressed)
	err := files.AddFS(fstest.MapFS{
		"jdk-25.0.9+1/release":     {Data: []byte("JAVA_VERSION=\"25.0.9\"\n"), Mode: 0o644},
		"jdk-25.0.9+1/lib/modules": {Mode: 0o644},
		"jdk-25.0.9+1/lib":         {Mode: os.ModeDir | 0o755},
	})
	if err := errors.Join(err, files.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	checksum := fmt.Sprintf("%x  jdk.tar.gz\n", sha256.Sum256(archive.Bytes()))
	if damaged {
		archive.WriteByte(0)
	}
	mux := http.NewServeMux()
	mux.Handle("/latest", http.RedirectHandler("/jdk.tar.gz", http.StatusTemporaryRedirect))
	mux.Handle("/", http.FileServerFS(fstest.MapFS{"jdk.tar.gz": {Data: archive.Bytes()}, "jdk.tar.gz.sha256.txt": {Data: []byte(checksum)}}))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/latest"
}

func TestAnArchiveIsUnpacked(t *testing.T) {
	if found, err := fromTemurin(serve(t, false), filepath.Join(t.TempDir(), "jdk")); err != nil || found.Version != "25.0.9" {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestAWrongChecksumLeavesNothing(t *testing.T) {
	store := t.TempDir()
	if _, err := fromTemurin(serve(t, true), filepath.Join(store, "jdk")); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(store); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
