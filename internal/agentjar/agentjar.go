// Package agentjar reads what the manifest of a java.lang.instrument agent asks for. The VM
// needs that before the class library can run, because it may extend the boot class path.
package agentjar

import (
	"archive/zip"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/manifest"
)

// Start is a way for an agent to start, as the attribute that names its class.
type Start string

// The ways to start.
const (
	CommandLine   Start = "Premain-Class"
	ExecutableJar Start = "Launcher-Agent-Class"
	Attached      Start = "Agent-Class"
)

// Agent is an agent that is about to start.
type Agent struct {
	Jar   string
	Start Start
	Class string // a binary name
	// Arguments are for its premain or agentmain method; nil gives it null.
	Arguments     *string
	BootClassPath []string

	CanRedefine, CanRetransform, CanSetNativePrefix bool
}

// Read reads an agent that is given as jar or jar=arguments. Its errors are worded as HotSpot's.
func Read(given string, start Start) (Agent, error) {
	jar, arguments, hasArguments := strings.Cut(given, "=")
	agent, err := ReadJar(jar, start)
	if hasArguments {
		agent.Arguments = &arguments
	}
	return agent, err
}

// ReadJar is Read for a plain path.
func ReadJar(jar string, start Start) (Agent, error) {
	text, err := readManifest(jar)
	if err != nil {
		return Agent{}, fmt.Errorf("Error opening zip file or JAR manifest missing : %s (%w)", jar, err) //nolint:staticcheck // HotSpot's words
	}
	attributes := manifest.Attributes(text)
	allows := func(name string) bool { return strings.EqualFold(attributes[name], "true") }
	agent := Agent{
		Jar: jar, Start: start, Class: attributes[strings.ToLower(string(start))],
		CanRedefine: allows("can-redefine-classes"), CanRetransform: allows("can-retransform-classes"),
		CanSetNativePrefix: allows("can-set-native-method-prefix"),
	}
	if agent.Class == "" {
		return Agent{}, fmt.Errorf("Failed to find %s manifest attribute in %s", start, jar) //nolint:staticcheck // HotSpot's words
	}
	agent.BootClassPath, err = resolvePaths(jar, attributes["boot-class-path"])
	return agent, err
}

// largestManifest is the class library's limit too.
const largestManifest = 16_000_000

func readManifest(jar string) (string, error) {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return "", err
	}
	defer func() { _ = archive.Close() }()
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, manifest.Path) })
	if i < 0 {
		return "", fmt.Errorf("it has no %s", manifest.Path)
	} else if archive.File[i].UncompressedSize64 > largestManifest {
		return "", fmt.Errorf("its manifest has more than %d bytes", largestManifest)
	}
	entry, err := archive.File[i].Open()
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(entry)
	return string(text), err
}

// resolvePaths reads a list of URI paths, which are relative to where the jar really is.
func resolvePaths(jar, list string) (paths []string, err error) {
	for entry := range strings.FieldsSeq(list) {
		entry, _, _ = strings.Cut(entry, "?")
		path, err := url.PathUnescape(entry)
		if err != nil {
			continue // the specification has malformed entries ignored
		}
		if !filepath.IsAbs(path) {
			if jar, err = filepath.EvalSymlinks(jar); err == nil {
				path, err = filepath.Abs(filepath.Join(filepath.Dir(jar), path))
			}
			if err != nil {
				return nil, fmt.Errorf("resolve the Boot-Class-Path entry %s: %w", entry, err)
			}
		}
		paths = append(paths, path)
	}
	return paths, nil
}
