// Getjdk prints the folder of a full JDK of the release that Cortado needs,
// after fetching one if none is installed. It tries conda-forge (if a conda
// client is installed), then Eclipse Temurin, then the system's package (if run
// as root). The first two go to the user's data folder, where Cortado looks.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/cortadovm/cortado/internal/jdk"
)

func main() {
	home, err := findOrFetch()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(home)
}

func findOrFetch() (string, error) {
	home, notFound := withCompiler(jdk.Find(""))
	if notFound == nil || os.Getenv("CORTADO_JDK") != "" {
		return home, notFound
	}
	store := jdk.FetchedFolder(os.Getenv)
	if store == "" {
		return "", fmt.Errorf("%w\nSet HOME to have one fetched", notFound)
	}
	// A JRE that is found first hides what an earlier call fetched.
	fetched := filepath.Join(store, fmt.Sprintf("jdk-%d", jdk.Feature))
	if home, err := withCompiler(jdk.Open(fetched)); err == nil {
		return home, nil
	}
	if err := os.MkdirAll(store, 0o755); err != nil {
		return "", err
	}
	fmt.Fprintf(os.Stderr, "No full JDK %d is installed; fetching one.\n", jdk.Feature)
	failures := []error{notFound}
	for _, source := range []struct {
		name  string
		fetch func() (jdk.JDK, error)
	}{
		{"conda-forge", func() (jdk.JDK, error) { return fromConda(fetched) }},
		{"Eclipse Temurin", func() (jdk.JDK, error) { return fromTemurin(temurinURL(), fetched) }},
		{"the system's packages", fromSystem},
	} {
		home, err := withCompiler(source.fetch())
		if err == nil {
			fmt.Fprintf(os.Stderr, "Installed %s from %s.\n", home, source.name)
			return home, nil
		}
		failures = append(failures, fmt.Errorf("from %s: %w", source.name, err))
	}
	return "", errors.Join(failures...)
}

// withCompiler returns the folder of a JDK, unless it is only a JRE.
func withCompiler(found jdk.JDK, err error) (string, error) {
	if err != nil {
		return "", err
	}
	home := found.Original().Home
	if _, err := os.Stat(filepath.Join(home, "bin", "javac")); err != nil {
		return "", fmt.Errorf("%s is not a full JDK: %w", home, err)
	}
	return home, nil
}

// run keeps standard output free for the result.
func run(name string, arguments ...string) error {
	command := exec.Command(name, arguments...)
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	return command.Run()
}

func installed(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// fromConda makes an environment beside the store, and links its JDK as home.
func fromConda(home string) (jdk.JDK, error) {
	for _, client := range []string{"micromamba", "mamba", "conda"} {
		if !installed(client) {
			continue
		}
		prefix := filepath.Join(filepath.Dir(filepath.Dir(home)), "conda", filepath.Base(home))
		err := run(client, "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", fmt.Sprintf("openjdk=%d", jdk.Feature))
		if err != nil {
			return jdk.JDK{}, err
		}
		if err := os.Symlink(filepath.Join(prefix, "lib", "jvm"), home); err != nil && !errors.Is(err, os.ErrExist) {
			return jdk.JDK{}, err
		}
		return jdk.Open(home)
	}
	return jdk.JDK{}, errors.New("micromamba, mamba and conda are not installed")
}

func fromSystem() (jdk.JDK, error) {
	var err error
	switch {
	case os.Geteuid() != 0:
		err = errors.New("only root may install them")
	case installed("apt-get"):
		if err = run("apt-get", "-qq", "update"); err == nil {
			err = run("apt-get", "-qq", "install", "--no-install-recommends", fmt.Sprintf("openjdk-%d-jdk-headless", jdk.Feature))
		}
	case installed("dnf"):
		err = run("dnf", "--assumeyes", "--quiet", "install", fmt.Sprintf("java-%d-openjdk-devel", jdk.Feature))
	default:
		err = errors.New("neither apt-get nor dnf is installed")
	}
	if err != nil {
		return jdk.JDK{}, err
	}
	return jdk.Find("")
}
