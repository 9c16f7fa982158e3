package agentjar

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeJar(t *testing.T, entry, text string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, err := archive.Create(entry)
	if err != nil {
		t.Fatal(err)
	}
	_, err = file.Write([]byte(text))
	folder, linkErr := filepath.EvalSymlinks(t.TempDir())
	path := filepath.Join(folder, "agent.jar")
	if err = errors.Join(err, linkErr, archive.Close()); err == nil {
		err = os.WriteFile(path, data.Bytes(), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRead(t *testing.T) {
	jar := writeJar(t, "meta-inf/manifest.mf", "premain-class: a.B \nCan-Redefine-Classes: True\nCan-Retransform-Classes: yes\n"+
		"Boot-Class-Path: /x.jar  lib/a%20b.jar?v=1 bad%zz\n\nName: a/B.class\nCan-Set-Native-Method-Prefix: true\n")
	agent, err := Read(jar+"=k=v", CommandLine)
	if err != nil {
		t.Fatal(err)
	}
	if agent.Class != "a.B" || *agent.Arguments != "k=v" || !agent.CanRedefine || agent.CanRetransform || agent.CanSetNativePrefix {
		t.Errorf("got %+v", agent)
	}
	if want := []string{"/x.jar", filepath.Join(filepath.Dir(jar), "lib/a b.jar")}; !slices.Equal(agent.BootClassPath, want) {
		t.Errorf("got the paths %q, want %q", agent.BootClassPath, want)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for jar, want := range map[string]string{
		filepath.Join(t.TempDir(), "absent.jar"):                                    "no such file",
		writeJar(t, "A.class", ""):                                                  "it has no META-INF/MANIFEST.MF",
		writeJar(t, "META-INF/MANIFEST.MF", "Premain-Class: A\n"):                   "Failed to find Agent-Class",
		writeJar(t, "META-INF/MANIFEST.MF", strings.Repeat("x", largestManifest+1)): "more than 16000000 bytes",
	} {
		if _, err := Read(jar, Attached); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), jar) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
