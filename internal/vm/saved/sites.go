package saved

import (
	"bytes"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// For a lambda or a pattern switch the library spins a class. It would spin the same one again
// for the same constant over the same classes, so its file is kept.

// siteKey starts the record of a site, and the file follows.
func siteKey(index classfile.Index, operands []*methodarea.Class) []byte {
	words := append(make([]abi.Offset, 0, 2+len(operands)), abi.Offset(index), abi.Offset(len(operands)))
	for _, c := range operands {
		words = append(words, c.Self)
	}
	return region.Bytes(words)
}

// siteOwner spreads the sites of a class over owners that no other class's can have.
func siteOwner(from *methodarea.Class, index classfile.Index) uint32 {
	return uint32(from.Self) + uint32(index)%abi.ClassAlignment
}

// SpunClass returns the file that was spun for a constant whose operands named the same classes, or nil.
func (s *Store) SpunClass(from *methodarea.Class, index classfile.Index, operands []*methodarea.Class) []byte {
	key := siteKey(index, operands)
	for data := range s.layer.Find(recordSite, siteOwner(from, index)) {
		if file, same := bytes.CutPrefix(data, key); same {
			return file
		}
	}
	return nil
}

// RecordSpunClass records a file for [Store.SpunClass].
func (s *Store) RecordSpunClass(from *methodarea.Class, index classfile.Index, operands []*methodarea.Class, file []byte) {
	const cost = 300_000
	record(s, recordSite, siteOwner(from, index), 0, cost, append(siteKey(index, operands), file...)...)
}
