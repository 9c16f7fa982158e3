package launcher

import (
	"os"
	"strings"
)

// ExpandClassPath replaces each element of the form folder/* by the jars in
// that folder. Their order is the folder's own, as with java, since it decides
// which of two copies of a class is used.
func ExpandClassPath(path string) string {
	if !strings.Contains(path, "*") {
		return path
	}
	elements := strings.Split(path, ":")
	for i, element := range elements {
		if jars := jarsMatching(element); len(jars) > 0 {
			elements[i] = strings.Join(jars, ":")
		}
	}
	return strings.Join(elements, ":")
}

func jarsMatching(element string) []string {
	if element != "*" && !strings.HasSuffix(element, "/*") {
		return nil
	}
	if _, err := os.Stat(element); err == nil {
		return nil // a file that is really called *
	}
	prefix := strings.TrimSuffix(element, "*")
	folder, err := os.Open(prefix + ".")
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(0) // like a missing entry, an unreadable one is passed over
	var jars []string
	for _, name := range names {
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, prefix+name)
		}
	}
	return jars
}
