package classpath

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inflate"
	"github.com/cortadovm/cortado/internal/manifest"
)

type jarFile = zip.File

type jar struct {
	file      *os.File
	files     []*jarFile
	services  map[string]*jarFile
	inflaters sync.Pool
}

func openJar(path string, info fs.FileInfo) (*jar, error) {
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	j := &jar{file: file, files: archive.File, services: map[string]*jarFile{}}
	for _, f := range j.files {
		if strings.HasPrefix(f.Name, "META-INF/services/") {
			j.services[f.Name] = f
		}
	}
	return j, nil
}

// read inflates as the loader does, which is faster than archive/zip's streams.
func (j *jar) read(f *jarFile) ([]byte, error) {
	if max(f.CompressedSize64, f.UncompressedSize64) > largestFile {
		return nil, errTooLarge
	}
	offset, err := f.DataOffset()
	if err != nil {
		return nil, err
	}
	stored := make([]byte, f.CompressedSize64)
	if _, err := j.file.ReadAt(stored, offset); err != nil || f.Method == zip.Store {
		return stored, err
	}
	if f.Method != zip.Deflate {
		return nil, zip.ErrAlgorithm
	}
	inflater, ok := j.inflaters.Get().(*inflate.Decoder)
	if !ok {
		inflater = new(inflate.Decoder)
	}
	defer j.inflaters.Put(inflater)
	inflater.Reset(true)
	data := make([]byte, f.UncompressedSize64)
	if written, _, _, err := inflater.Inflate(data, stored); err != nil || written < len(data) {
		return nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return data, nil
}

// manifest returns the main section's attributes, of which a jar without a manifest has none.
func (j *jar) manifest() (map[string]string, error) {
	for _, f := range slices.Backward(j.files) {
		if strings.EqualFold(f.Name, manifest.Path) {
			data, err := j.read(f)
			return manifest.Attributes(string(data)), err
		}
	}
	return nil, nil
}

// classes returns the file of each class: in a multi-release jar, the newest that this release may use.
func (j *jar) classes(multiRelease bool) map[string]*jarFile {
	const oldest, release = 8, classfile.NewestMajor - 44
	files, versions := make(map[string]*jarFile, len(j.files)), map[string]int{}
	for _, f := range j.files {
		path, version := f.Name, 0
		if rest, ok := strings.CutPrefix(path, "META-INF/versions/"); ok && multiRelease {
			number, rest, _ := strings.Cut(rest, "/")
			if version, _ = strconv.Atoi(number); version >= oldest && version <= release {
				path = rest
			}
		}
		if name, ok := className(path); ok && version >= versions[name] {
			if files[name] = f; version > 0 {
				versions[name] = version
			}
		}
	}
	return files
}

// resolveReference returns the file that a URL in a jar's Class-Path attribute stands for.
func resolveReference(jar, reference string) (string, bool) {
	reference = strings.TrimPrefix(reference, "file:")
	if scheme, _, found := strings.Cut(reference, ":"); found && !strings.Contains(scheme, "/") {
		return "", false
	}
	path, err := url.PathUnescape(reference)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(jar), path)
	}
	return path, err == nil
}
