package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/jdk"
)

// temurinURL redirects to the latest archive, beside which its checksum is published.
func temurinURL() string {
	return fmt.Sprintf("https://api.adoptium.net/v3/binary/latest/%d/ga/linux/x64/jdk/hotspot/normal/eclipse", jdk.Feature)
}

// fromTemurin downloads an archive, checks it, and only then unpacks it as home.
func fromTemurin(latest, home string) (jdk.JDK, error) {
	url, err := redirection(latest)
	if err != nil {
		return jdk.JDK{}, err
	}
	var published strings.Builder
	if err := download(url+".sha256.txt", &published); err != nil {
		return jdk.JDK{}, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(home), ".download-")
	if err != nil {
		return jdk.JDK{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	archive, err := os.Create(filepath.Join(scratch, "jdk.tar.gz"))
	if err != nil {
		return jdk.JDK{}, err
	}
	digest := sha256.New()
	if err := errors.Join(download(url, io.MultiWriter(archive, digest)), archive.Close()); err != nil {
		return jdk.JDK{}, err
	}
	want, _, _ := strings.Cut(published.String(), " ")
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != want {
		return jdk.JDK{}, fmt.Errorf("%s has the SHA-256 checksum %s, but %.64q is published", url, got, want)
	}
	unpacked := filepath.Join(scratch, "jdk")
	if err := os.Mkdir(unpacked, 0o755); err != nil {
		return jdk.JDK{}, err
	}
	if err := run("tar", "--no-same-owner", "--strip-components=1", "-xzf", archive.Name(), "-C", unpacked); err != nil {
		return jdk.JDK{}, err
	}
	if err := os.Rename(unpacked, home); err != nil {
		return jdk.JDK{}, err
	}
	return jdk.Open(home)
}

func redirection(url string) (string, error) {
	client := http.Client{Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Get(url)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	location, err := response.Location()
	if err != nil {
		return "", fmt.Errorf("%s: %s", url, response.Status)
	}
	return location.String(), nil
}

func download(url string, to io.Writer) error {
	response, err := (&http.Client{Timeout: 30 * time.Minute}).Get(url)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	_, err = io.Copy(to, response.Body)
	return err
}
