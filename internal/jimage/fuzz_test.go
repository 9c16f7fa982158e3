package jimage

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/zlib"
)

// tinyImage holds one resource, /m/p/C.class, compressed by both plugins.
func tinyImage(t testing.TB) (file, class []byte) {
	const table = "\x00m\x00p\x00C\x00class\x00zip\x00compact-cp\x00(L;)V\x00"
	const m, p, c, extension, zip, compact, skeleton = 1, 3, 5, 7, 13, 17, 28
	const short = 0xA0 // marks a packed number of one byte
	class = []byte("\xCA\xFE\xBA\xBE\x00\x00\x00\x45\x00\x03" + "\x01\x00\x01C" + "\x01\x00\x08(Lp/C;)V" + "rest")
	layer := func(plugin uint32, size int, payload []byte) []byte {
		header := binary.LittleEndian.AppendUint32(nil, layerMagic)
		header = binary.LittleEndian.AppendUint64(header, uint64(len(payload)))
		header = binary.LittleEndian.AppendUint64(header, uint64(size))
		header = binary.LittleEndian.AppendUint32(header, plugin)
		return append(append(header, 0, 0, 0, 0, 0), payload...)
	}
	inner := layer(compact, len(class), append(class[:10:10],
		tagSharedString, short|c, tagSharedDescriptor, short|skeleton, short|2, short|p, short|c, 'r', 'e', 's', 't'))
	var deflated bytes.Buffer
	writer := zlib.NewWriter(&deflated)
	if _, err := writer.Write(inner); err != nil || writer.Close() != nil {
		t.Fatal("cannot deflate")
	}
	contents := layer(zip, len(inner), deflated.Bytes())
	location := []byte{1 << 3, m, 2 << 3, p, 3 << 3, c, 4 << 3, extension, 6 << 3, byte(len(contents)), 7 << 3, byte(len(class)), 0}
	for _, w := range []uint32{magic, version, 0, 1, 1, uint32(len(location)), uint32(len(table)), ^uint32(0), 0} {
		file = binary.LittleEndian.AppendUint32(file, w)
	}
	return bytes.Join([][]byte{file, location, []byte(table), contents}, nil), class
}

// exercise reads all of an image and returns the contents of its last resource.
func exercise(t *testing.T, file []byte) (last []byte) {
	image, err := parse(file)
	if err != nil {
		return nil
	}
	for resource := range image.Resources() {
		image.Find(resource.Module(), resource.Name())
		if last, err = image.Read(resource); err == nil && int64(len(last)) != resource.Size() {
			t.Errorf("read %d bytes of a resource of %d", len(last), resource.Size())
		}
	}
	image.ModuleOfPackage("p")
	_, _, _ = image.Class("p/C")
	_, _ = image.restoreConstantPool(file[headerSize:], 1<<20)
	return last
}

func TestDamagedImagesDoNotPanic(t *testing.T) {
	file, class := tinyImage(t)
	if got := exercise(t, file); !bytes.Equal(got, class) {
		t.Fatalf("undamaged image gave %q, want %q", got, class)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		damaged := bytes.Clone(file[:len(file)-random.IntN(2)*random.IntN(len(file))])
		damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		exercise(t, damaged)
	}
}

func FuzzImage(f *testing.F) {
	file, _ := tinyImage(f)
	f.Add(file)
	f.Fuzz(func(t *testing.T, file []byte) { exercise(t, file) })
}
