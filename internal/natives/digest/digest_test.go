package digest

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"hash"
	"testing"
)

// checkCompress hashes a padded message by hand, as the library does, from the initial state.
func checkCompress[Word int32 | int64](t *testing.T, a algorithm, model hash.Hash, order binary.ByteOrder) {
	saved, err := model.(resumable).AppendBinary(nil)
	state := make([]Word, model.Size()/binary.Size(Word(0)))
	if err == nil {
		_, err = binary.Decode(saved[tagSize:], binary.BigEndian, state)
	}
	if err != nil {
		t.Fatal(err)
	}
	size := a.blockSize()
	message, padding := bytes.Repeat([]byte("cortado!"), 3*size/8), make([]byte, size)
	padding[0] = 0x80
	order.PutUint64(padding[size-8:], uint64(8*len(message)))
	var pools engines
	for _, blocks := range [][]byte{message[:size], message[size:], padding} {
		if err := compress(&pools, a, state, blocks); err != nil {
			t.Fatal(err)
		}
	}
	model.Write(message)
	if got, _ := binary.Append(nil, order, state); !bytes.Equal(got, model.Sum(nil)) {
		t.Errorf("algorithm %d gives %x, want %x", a, got, model.Sum(nil))
	}
}

func TestCompress(t *testing.T) {
	checkCompress[int32](t, md5Algorithm, md5.New(), binary.LittleEndian)
	checkCompress[int32](t, sha1Algorithm, sha1.New(), binary.BigEndian)
	checkCompress[int32](t, sha256Algorithm, sha256.New(), binary.BigEndian)
	checkCompress[int64](t, sha512Algorithm, sha512.New(), binary.BigEndian)
}

func TestCastagnoliCheckValue(t *testing.T) {
	if got := ^uint32(castagnoli(castagnoli(-1, []byte("1234")), []byte("56789"))); got != 0xE3069283 {
		t.Errorf("got %#x", got)
	}
}
