package jimage

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Edit says what becomes of a resource in a subset: whether it stays and, if the contents
// are not nil, what replaces its own. They must be no longer.
type Edit func(r Resource) (keep bool, contents []byte)

// WriteSubset writes an image with some of the modules.
//
// It reuses the index. A slot whose resource has gone points at the empty record that every
// image starts with, so the perfect hash stays good. No offset and no size grows, so each
// record can be changed where it is.
func (im *Image) WriteSubset(w io.Writer, hasModule func(name string) bool, edit Edit) error {
	index, err := parse(slices.Clone(im.file[:len(im.file)-len(im.contents)]))
	if err != nil {
		return err
	}
	var kept []keptResource
	gone := map[uint32]bool{} // by record
	for slot := range im.slots {
		r, ok := im.at(slot)
		if !ok {
			return errTruncated
		}
		k := keptResource{Resource: r, record: word(im.offsets, slot)}
		if ok, err = im.decide(&k, hasModule, edit); err != nil {
			return err
		} else if ok {
			kept = append(kept, k)
		} else {
			gone[k.record] = true
			binary.LittleEndian.PutUint32(index.offsets[4*slot:], 0)
		}
	}
	slices.SortFunc(kept, func(a, b keptResource) int {
		return cmp.Compare(a.attributes[attributeOffset], b.attributes[attributeOffset])
	})
	clear(index.locations)
	var end uint64
	for i := range kept {
		k := &kept[i]
		if k.listsRecords {
			k.stored = filterWords(k.stored, 1, func(entry []byte) bool { return !gone[word(entry, 0)] })
		}
		if k.attributes[attributeOffset] = end; k.isChanged {
			k.attributes[attributeSize], k.attributes[attributeCompressedSize] = uint64(len(k.stored)), 0
		}
		if err := k.rewrite(im.locations[k.record:], index.locations[k.record:]); err != nil {
			return err
		}
		end += uint64(len(k.stored))
	}
	_, err = w.Write(index.file)
	for i := 0; i < len(kept) && err == nil; i++ {
		_, err = w.Write(kept[i].stored)
	}
	return err
}

type keptResource struct {
	Resource
	record                  uint32
	stored                  []byte
	isChanged, listsRecords bool
}

// decide finds what a resource's contents become. The directories of the jrt file system are
// lists of records, except that a package's is a list of [owners].
func (im *Image) decide(k *keptResource, hasModule func(string) bool, edit Edit) (keep bool, err error) {
	name, module := k.Name(), k.Module()
	switch k.isChanged = true; {
	case module == packagesDirectory && name != "":
		list, err := im.Read(k.Resource)
		k.stored = filterWords(list, 2, func(owner []byte) bool { return hasModule(string(im.text(uint64(word(owner, 1))))) })
		return len(k.stored) > 0, err
	case module == "" || module == packagesDirectory || module == modulesDirectory:
		owner, _, _ := strings.Cut(name, "/")
		k.listsRecords = true
		k.stored, err = im.Read(k.Resource)
		return module == "" || name == "" || hasModule(owner), err
	case !hasModule(module):
		return false, nil
	}
	if keep, k.stored = edit(k.Resource); k.stored == nil {
		k.isChanged = false
		k.stored, err = im.stored(k.Resource)
	}
	return keep, err
}

func filterWords(list []byte, wordsEach int, keep func(entry []byte) bool) (filtered []byte) {
	for entry := range slices.Chunk(list, 4*wordsEach) {
		if len(entry) == 4*wordsEach && keep(entry) {
			filtered = append(filtered, entry...)
		}
	}
	return filtered
}

// rewrite copies the resource's record, which is well formed, with its present attributes.
func (k *keptResource) rewrite(old, fresh []byte) error {
	left := k.attributes
	for at := 0; old[at]>>3 != 0; {
		tag, width := old[at]>>3, int(old[at]&7)+1
		fresh[at] = old[at]
		for i := width; i > 0; i-- {
			fresh[at+i], left[tag] = byte(left[tag]), left[tag]>>8
		}
		at += 1 + width
	}
	if left != [attributeCount]uint64{} {
		return fmt.Errorf("/%s/%s does not fit its record in the module image", k.Module(), k.Name())
	}
	return nil
}
