package jimage

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"strings"
)

// Resource locates one file in an image.
type Resource struct {
	image      *Image
	attributes [attributeCount]uint64
}

// The tags in a location record. The first four are offsets of strings, which
// spell the name /module/parent/base.extension.
const (
	attributeModule = 1 + iota
	attributeParent
	attributeBase
	attributeExtension
	attributeOffset
	attributeCompressedSize // zero for a stored resource
	attributeSize
	attributeCount
)

// Two pseudo-modules hold the directory tree of the jrt file system.
const (
	modulesDirectory  = "modules"
	packagesDirectory = "packages"
)

func (r *Resource) part(attribute int) []byte { return r.image.text(r.attributes[attribute]) }

// Module returns the name of the module that holds the resource.
func (r Resource) Module() string { return string(r.part(attributeModule)) }

// Name returns the path within the module, such as java/lang/Object.class.
func (r Resource) Name() string { return string(r.appendName(nil)) }

// Size returns the length of the contents after decompression.
func (r Resource) Size() int64 { return int64(r.attributes[attributeSize]) }

// IsClass reports whether the resource is a class file, module-info included.
func (r Resource) IsClass() bool { return string(r.part(attributeExtension)) == "class" }

func (r *Resource) appendName(name []byte) []byte {
	if parent := r.part(attributeParent); len(parent) > 0 {
		name = append(append(name, parent...), '/')
	}
	name = append(name, r.part(attributeBase)...)
	if extension := r.part(attributeExtension); len(extension) > 0 {
		name = append(append(name, '.'), extension...)
	}
	return name
}

// at decodes the location record of a slot.
func (im *Image) at(slot uint32) (Resource, bool) {
	resource := Resource{image: im}
	if slot >= im.slots || int(word(im.offsets, slot)) >= len(im.locations) {
		return resource, false
	}
	for record := im.locations[word(im.offsets, slot):]; len(record) > 0; {
		tag, width := int(record[0]>>3), int(record[0]&7)+1
		if tag == 0 {
			return resource, true
		}
		if tag >= attributeCount || width >= len(record) {
			break
		}
		var value uint64
		for _, b := range record[1 : 1+width] {
			value = value<<8 | uint64(b)
		}
		resource.attributes[tag] = value
		record = record[1+width:]
	}
	return resource, false
}

// usualNameLength sizes the stack buffers that keep look-ups from allocating.
const usualNameLength = 256

const hashPrime = 0x01000193

func hash(seed uint32, module, name []byte) uint32 {
	for _, part := range [...][]byte{module, name} {
		seed = seed*hashPrime ^ '/'
		for _, b := range part {
			seed = seed*hashPrime ^ uint32(b)
		}
	}
	return seed & 0x7FFFFFFF
}

// Find looks up a resource by module and by path within it.
func (im *Image) Find(module, name string) (Resource, bool) {
	return im.find([]byte(module), []byte(name))
}

func (im *Image) find(module, name []byte) (Resource, bool) {
	if im.slots == 0 {
		return Resource{}, false
	}
	var slot uint32
	switch redirect := int32(word(im.redirects, hash(hashPrime, module, name)%im.slots)); {
	case redirect == 0:
		return Resource{}, false
	case redirect < 0:
		slot = uint32(^redirect)
	default:
		slot = hash(uint32(redirect), module, name) % im.slots
	}
	// A perfect hash sends absent names to some slot too.
	resource, ok := im.at(slot)
	var buffer [usualNameLength]byte
	if !ok || !bytes.Equal(resource.part(attributeModule), module) || !bytes.Equal(resource.appendName(buffer[:0]), name) {
		return Resource{}, false
	}
	return resource, true
}

// Read returns a resource's contents, which the caller must not change: those
// of a stored resource are part of the mapping.
func (im *Image) Read(r Resource) ([]byte, error) {
	data, err := im.stored(r)
	if err == nil && r.attributes[attributeCompressedSize] != 0 {
		data, err = im.decompress(data, r.attributes[attributeSize])
	}
	if err != nil {
		return nil, fmt.Errorf("read /%s/%s from the module image: %w", r.Module(), r.Name(), err)
	}
	return data, nil
}

// stored returns a resource's bytes as the file has them.
func (im *Image) stored(r Resource) ([]byte, error) {
	offset, size := r.attributes[attributeOffset], cmp.Or(r.attributes[attributeCompressedSize], r.attributes[attributeSize])
	if limit := uint64(len(im.contents)); offset > limit || size > limit-offset {
		return nil, errTruncated
	}
	return im.contents[offset : offset+size : offset+size], nil
}

// Resources yields every file of every module, in no particular order.
func (im *Image) Resources() iter.Seq[Resource] {
	return func(yield func(Resource) bool) {
		for slot := range im.slots {
			resource, ok := im.at(slot)
			if !ok {
				continue
			}
			switch string(resource.part(attributeModule)) {
			case "", modulesDirectory, packagesDirectory:
			default:
				if !yield(resource) {
					return
				}
			}
		}
	}
}

// owners lists the modules in which a package's directory occurs, as pairs of
// words: whether the directory holds only directories, and the module's name.
type owners []byte

func (im *Image) ownersOf(pkg string) owners {
	var buffer [usualNameLength]byte
	dotted := append(buffer[:0], pkg...)
	for i, b := range dotted {
		switch b {
		case '/':
			dotted[i] = '.'
		case '.':
			return nil
		}
	}
	directory, ok := im.find([]byte(packagesDirectory), dotted)
	if !ok {
		return nil
	}
	list, _ := im.Read(directory) // a damaged list is an empty one
	return list
}

// nextOwner returns the first module of list that has files in the directory,
// and the rest of the list.
func (im *Image) nextOwner(list owners) (module []byte, rest owners, ok bool) {
	for ; len(list) >= 8; list = list[8:] {
		if word(list, 0) == 0 {
			return im.text(uint64(word(list, 1))), list[8:], true
		}
	}
	return nil, nil, false
}

// ModuleOfPackage returns the module that holds a package, named with slashes.
// Modules that merely have subpackages of it do not count, and of several with
// files there, the one with classes does.
func (im *Image) ModuleOfPackage(pkg string) (string, bool) {
	module, rest, ok := im.nextOwner(im.ownersOf(pkg))
	if _, _, shared := im.nextOwner(rest); !shared {
		return string(module), ok
	}
	for resource := range im.Resources() {
		if resource.IsClass() && string(resource.part(attributeParent)) == pkg {
			return resource.Module(), true
		}
	}
	return "", false
}

// Class returns the class file of a class, given its internal name such as
// java/lang/Object, and the module that holds it. The error is [ErrNotFound]
// itself if there is none.
func (im *Image) Class(name string) (data []byte, module string, err error) {
	slash := strings.LastIndexByte(name, '/')
	if slash < 0 {
		return nil, "", ErrNotFound
	}
	var buffer [usualNameLength]byte
	file := append(append(buffer[:0], name...), ".class"...)
	for owner, rest, ok := im.nextOwner(im.ownersOf(name[:slash])); ok; owner, rest, ok = im.nextOwner(rest) {
		if resource, found := im.find(owner, file); found {
			data, err = im.Read(resource)
			return data, string(owner), err
		}
	}
	return nil, "", ErrNotFound
}
