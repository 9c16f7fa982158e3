package pack

import (
	"archive/zip"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/manifest"
)

func namesAbsolutePaths(jar *classpath.Entry) bool {
	return slices.ContainsFunc(strings.Fields(jar.Manifest["class-path"]), func(reference string) bool {
		return strings.HasPrefix(strings.TrimPrefix(reference, "file:"), "/")
	})
}

// copyWithoutClassPath keeps a jar from preferring the files of the machine that it runs on to
// those in the bundle. A signed jar is copied as it is, since a change would break the signature.
func copyWithoutClassPath(w io.Writer, path string) error {
	jar, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer jar.Close() //nolint:errcheck // it was only read
	isSigned := slices.ContainsFunc(jar.File, func(f *zip.File) bool {
		return strings.HasPrefix(f.Name, "META-INF/") && strings.HasSuffix(f.Name, ".SF")
	})
	copied := newArchive(w)
	for _, member := range jar.File {
		if isSigned || !strings.EqualFold(member.Name, manifest.Path) {
			err = copied.Copy(member)
		} else {
			err = addWithoutClassPath(copied, member)
		}
		if err != nil {
			return err
		}
	}
	return copied.Close()
}

func addWithoutClassPath(jar archive, member *zip.File) error {
	source, err := member.Open()
	if err != nil {
		return err
	}
	text, err := io.ReadAll(source)
	if err = errors.Join(err, source.Close()); err != nil {
		return err
	}
	return jar.addBytes(member.Name, []byte(manifest.Without(string(text), "class-path")))
}
