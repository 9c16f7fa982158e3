package classpath

import (
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
)

// IsAmong reports whether a class is one that a user has named: by itself, by the class that it
// is nested in, or by its package or one above that.
func IsAmong(class string, names []string) bool {
	for _, name := range names {
		name = strings.TrimRight(classfile.JavaName(name), ".*")
		if rest, ok := strings.CutPrefix(classfile.JavaName(class), name); ok && (rest == "" || rest[0] == '.' || rest[0] == '$') {
			return true
		}
	}
	return false
}
