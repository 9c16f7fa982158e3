package system

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

const (
	localZoneFile = "/etc/localtime"
	zoneDirectory = "/usr/share/zoneinfo"
)

func zoneVariable(t *vm.Thread) string { return strings.TrimPrefix(t.VM().Host().Getenv("TZ"), ":") }

//java:static java/util/TimeZone.getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;
func zoneID(t *vm.Thread) (heap.Ref, error) {
	id := zoneVariable(t)
	if id == "" {
		t.Blocking(func() { id = identifyZone(localZoneFile, zoneDirectory) })
	}
	return optionalString(t, strings.TrimPrefix(id, "posix/"))
}

// identifyZone returns the name of the zone that a file links to or is a copy of, or "".
func identifyZone(file, directory string) (id string) {
	if target, err := os.Readlink(file); err == nil {
		if _, id, found := strings.Cut(filepath.Clean(target), "zoneinfo/"); found {
			return id
		}
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	zones := os.DirFS(directory)
	matches := func(name string) bool {
		if info, err := fs.Stat(zones, name); err != nil || info.Size() != int64(len(content)) {
			return false
		}
		candidate, _ := fs.ReadFile(zones, name)
		return bytes.Equal(candidate, content)
	}
	if matches("UTC") { // of its many names, the plainest
		return "UTC"
	}
	_ = fs.WalkDir(zones, ".", func(name string, _ fs.DirEntry, _ error) error {
		if name != "localtime" && name != "posixrules" && name != "ROC" && matches(name) {
			id = name
			return fs.SkipAll
		}
		return nil
	})
	return id
}

// zoneOffset names the present offset, for a zone that Java does not know.
//
//java:static java/util/TimeZone.getSystemGMTOffsetID()Ljava/lang/String;
func zoneOffset(t *vm.Thread) (heap.Ref, error) {
	now := time.Now().In(locationFor(zoneVariable(t)))
	if _, offset := now.Zone(); offset == 0 {
		return t.NewString("GMT")
	}
	return t.NewString(now.Format("GMT-07:00"))
}

// locationFor interprets TZ as tzset(3) does: as a file, or else as a rule such as JST-9.
func locationFor(tz string) *time.Location {
	path := cmp.Or(tz, localZoneFile)
	if !filepath.IsAbs(path) {
		path = filepath.Join(zoneDirectory, path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		// Go reads rules only from the end of a zone file, so wrap it in an empty one (RFC 8536).
		const section = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + // magic, version, padding
			"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + // no indicators, leaps or transitions
			"\x00\x00\x00\x01\x00\x00\x00\x01" + // one type and one character
			"\x00\x00\x00\x00\x00\x00\x00" // which are UTC and an empty name
		data = []byte(section + section + "\n" + tz + "\n")
	}
	location, err := time.LoadLocationFromTZData(tz, data)
	if err != nil {
		return time.UTC
	}
	return location
}
