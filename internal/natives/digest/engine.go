package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"hash"
	"sync"

	"github.com/cortadovm/cortado/internal/region"
)

type algorithm int

const (
	md5Algorithm algorithm = iota
	sha1Algorithm
	sha256Algorithm
	sha512Algorithm
	algorithmCount
)

func (a algorithm) blockSize() int {
	if a == sha512Algorithm {
		return sha512.BlockSize
	}
	return sha256.BlockSize
}

// resumable is what package hash promises of the standard library's hashes.
type resumable interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// engine runs a compression function on a state of the caller's. Go exposes the state only
// in a hash's saved form, which has a tag and then its words, big-endian.
type engine struct {
	hash  resumable
	saved []byte // never with a part of a block in it
}

const tagSize = 4

// engines keeps idle engines, so that a block costs no allocation.
type engines [algorithmCount]sync.Pool

func (pools *engines) take(a algorithm) (e *engine, err error) {
	if e, ok := pools[a].Get().(*engine); ok {
		return e, nil
	}
	e = &engine{hash: [...]func() hash.Hash{md5.New, sha1.New, sha256.New, sha512.New}[a]().(resumable)}
	e.saved, err = e.hash.AppendBinary(nil)
	return e, err
}

// compress updates a state with whole blocks.
func compress[Word int32 | int64](pools *engines, a algorithm, state []Word, blocks []byte) error {
	e, err := pools.take(a)
	if err != nil {
		return err
	}
	size := int(region.SizeOf[Word]())
	for i, word := range state {
		if at := e.saved[tagSize+i*size:]; size == 4 {
			binary.BigEndian.PutUint32(at, uint32(word))
		} else {
			binary.BigEndian.PutUint64(at, uint64(word))
		}
	}
	if err := e.hash.UnmarshalBinary(e.saved); err != nil {
		return err
	}
	if _, err := e.hash.Write(blocks); err != nil {
		return err
	}
	if e.saved, err = e.hash.AppendBinary(e.saved[:0]); err != nil {
		return err
	}
	for i := range state {
		state[i] = Word(binary.BigEndian.Uint64(e.saved[tagSize+i*size:]) >> (64 - 8*size))
	}
	pools[a].Put(e)
	return nil
}
