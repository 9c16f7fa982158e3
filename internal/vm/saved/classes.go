package saved

import (
	"bytes"
	"crypto/sha256"
	"hash/crc32"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// classRecord is the record of a class structure. With the class's supertypes, it is all
// that the structure, and so its baseline code, was made from.
type classRecord struct {
	Class abi.Offset
	classKey
	// SharedLoaders has a bit for each superclass with the same loader, the nearest lowest:
	// which methods override depends on that.
	SharedLoaders uint32
}

// classKey is what is known of a class before its supertypes are loaded.
type classKey struct {
	Digest [sha256.Size]byte // of a generated class's file, which is not saved
	Circumstances
}

// Circumstances are what shapes a class structure, besides its file and its supertypes.
type Circumstances struct {
	// Host keeps equal hidden classes of different hosts apart, so that each has the same
	// structure in every run.
	Host                                                            abi.Offset
	FromImage, Generated, Hidden, Boot, Trusted, Mortal, Preview, _ bool
}

// ClassID is what the records of a class that is being defined are found by.
type ClassID struct {
	key   classKey
	owner uint32
}

// Identify returns the ID of a class file. It needs the name only of one from the image.
func Identify(name string, file []byte, c Circumstances) (id ClassID) {
	if id.key.Circumstances = c; c.Generated {
		id.key.Digest = sha256.Sum256(file)
	}
	if c.FromImage {
		id.owner = methodarea.HashName(name)
	} else {
		id.owner = crc32.ChecksumIEEE(file) ^ uint32(c.Host)
	}
	return id
}

// deepestSaved is how many superclasses a classRecord can describe.
const deepestSaved = 32

func sharedLoaders(loader uint32, super *methodarea.Class) (bits uint32, ok bool) {
	for depth := 0; super != nil; depth, super = depth+1, super.Super() {
		if depth == deepestSaved {
			return 0, false
		}
		if super.State().Loader == loader {
			bits |= 1 << depth
		}
	}
	return bits, true
}

// class returns a saved class structure, or nil if it is damaged.
func (s *Store) class(at abi.Offset) *methodarea.Class {
	if !s.layer.Intact(layer.Meta, uint64(at), abi.ClassVTable) {
		return nil
	}
	c := s.vm.Area.Class(at)
	if extent := c.Extent(); !s.layer.Intact(layer.Meta, uint64(extent.Start), uint64(extent.Size)) {
		return nil
	}
	return c
}

// isDamaged reads nothing of a saved class structure that it has not checked.
func (s *Store) isDamaged(c *methodarea.Class) bool {
	return s.class(region.OffsetOf[abi.Offset](s.vm.Space, c)) == nil
}

// cameWithLayer reports whether a structure in the method area did.
func (s *Store) cameWithLayer(at abi.Offset) bool {
	return s.layer != nil && uint32(at) < s.layer.Tops[methodarea.Meta]
}

// RecordClass records a class structure that has just been made and activated.
func (s *Store) RecordClass(c *methodarea.Class, id ClassID) {
	if !s.IsRecording() {
		return
	}
	const costPerByte = 4
	if shared, ok := sharedLoaders(c.State().Loader, c.Super()); ok {
		size := c.Extent().Size
		record(s, recordClass, id.owner, size, costPerByte*int64(size), classRecord{c.Self, id.key, shared})
	}
}

// ClaimClass returns a dormant class that was made from the same file over the same supertypes, or
// nil. An empty name allows any. loadSupertypes is called at most once, with a class from that
// file, and returns what the names of its supertypes mean to the loader in this run.
func (s *Store) ClaimClass(id ClassID, name string, file []byte, loader uint32,
	loadSupertypes func(like *methodarea.Class) (methodarea.Definition, error),
) (*methodarea.Class, error) {
	var supertypes *methodarea.Definition
	var best *methodarea.Class
	for data := range s.layer.Find(recordClass, id.owner) {
		r := &region.Values[classRecord](data)[0]
		if r.classKey != id.key {
			continue
		}
		c := s.class(r.Class)
		if c == nil || c.IsClaimed() || name != "" && name != c.DeclaredName() || !s.isMadeFrom(c, id, file) {
			continue
		}
		if supertypes == nil {
			if s.hasDamagedSupertype(c) {
				return nil, nil
			}
			d, err := loadSupertypes(c)
			if err != nil {
				return nil, err
			}
			name, supertypes = c.DeclaredName(), &d
		}
		shared, _ := sharedLoaders(loader, supertypes.Super)
		// Records come newest first. Taking the oldest gives equal classes the same order in every run.
		if c.Super() == supertypes.Super && shared == r.SharedLoaders &&
			slices.Equal(slices.Collect(c.Interfaces()), supertypes.Interfaces) {
			best = c
		}
	}
	if best == nil || !best.Claim() {
		return nil, nil
	}
	s.used.Add(int64(best.Extent().Size))
	return best, nil
}

func (s *Store) isMadeFrom(c *methodarea.Class, id ClassID, file []byte) bool {
	if id.key.Generated || id.key.FromImage && !s.layer.Recheck {
		return true
	}
	same := bytes.Equal(c.File(), file)
	if !same && id.key.FromImage {
		s.layer.Condemn()
	}
	return same
}

func (s *Store) hasDamagedSupertype(c *methodarea.Class) bool {
	for super := range c.Interfaces() {
		if s.isDamaged(super) {
			return true
		}
	}
	return c.Super() != nil && s.isDamaged(c.Super())
}

// ClaimPrimitive returns a dormant primitive type, or nil.
func (s *Store) ClaimPrimitive(kind classfile.Kind) *methodarea.Class {
	return s.claimFileless(recordPrimitive, abi.Offset(kind), nil)
}

// RecordPrimitive records a new primitive type.
func (s *Store) RecordPrimitive(c *methodarea.Class) {
	record(s, recordPrimitive, uint32(c.Kind), 0, 0, c.Self)
}

// ClaimArray returns a dormant array class with the same component and supertypes, or nil.
func (s *Store) ClaimArray(d methodarea.ArrayDefinition) *methodarea.Class {
	return s.claimFileless(recordArray, d.Component.Self, d.Above)
}

// RecordArray records an array class, unless it came with the layer.
func (s *Store) RecordArray(array *methodarea.Class) {
	if !s.cameWithLayer(array.Self) {
		record(s, recordArray, uint32(array.Component), 0, 0, array.Self)
	}
}

func (s *Store) claimFileless(kind layer.Kind, owner abi.Offset, above []*methodarea.Class) *methodarea.Class {
	for at := range s.offsets(kind, owner) {
		c := s.class(at)
		if c != nil && !slices.ContainsFunc(above, func(super *methodarea.Class) bool { return !c.IsSubtypeOf(super) }) && c.Claim() {
			return c
		}
	}
	return nil
}

// RecordVerification records that a class has been verified, and the classes loaded for that, in order.
func (s *Store) RecordVerification(c *methodarea.Class, loaded []abi.Offset) {
	const costPerByte = 8
	record(s, recordVerified, uint32(c.Self), 0, costPerByte*int64(len(c.File())), loaded...)
}

// ReplayVerification loads the classes that verifying c did in an earlier run, and reports
// whether they are the same: the verdict then is too. Only the newest record counts, since older
// ones are of classes that have changed.
func (s *Store) ReplayVerification(c *methodarea.Class, load func(name string) (*methodarea.Class, error)) (bool, error) {
	for data := range s.layer.Find(recordVerified, uint32(c.Self)) {
		for _, at := range region.Values[abi.Offset](data) {
			earlier := s.class(at)
			if earlier == nil {
				return false, nil
			}
			if loaded, err := load(earlier.Name()); loaded != earlier {
				return false, err
			}
		}
		return true, nil
	}
	return false, nil
}
