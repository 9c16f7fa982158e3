package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Create makes or empties the file that an option names. It refuses a name that looks like the
// program or the next option, since the user has then most likely left the real one out.
func Create(option, path string) (*os.File, error) {
	if path == "" || strings.HasPrefix(path, "-") || slices.Contains([]string{".java", ".class", ".jar"}, strings.ToLower(filepath.Ext(path))) {
		return nil, fmt.Errorf("%s needs the name of a file to write, and %q is not taken for one", option, path)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", option, err)
	}
	return file, nil
}
