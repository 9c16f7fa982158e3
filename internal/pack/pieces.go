package pack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/cortadovm/cortado/internal/unpack"
)

// addImage adds the module image in pieces, and their index.
func (a archive) addImage(write func(w io.Writer) error) error {
	pieces := &pieceWriter{}
	a.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		pieces.out = w
		return pieces, nil
	})
	defer a.deflateWhole()
	return cmp.Or(
		a.add(unpack.ImageEntry, zip.Deflate, write),
		a.add(unpack.PiecesEntry, zip.Store, func(w io.Writer) error { return binary.Write(w, binary.LittleEndian, pieces.index) }))
}

// pieceWriter deflates pieces side by side, and writes them in order.
type pieceWriter struct {
	out       io.Writer
	filling   []byte
	pending   []chan deflatedPiece
	index     []unpack.Piece
	deflaters sync.Pool
}

type deflatedPiece struct {
	data     []byte
	checksum uint32
}

func (p *pieceWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if p.filling == nil {
			p.filling = make([]byte, 0, unpack.PieceSize)
		}
		n := min(len(rest), unpack.PieceSize-len(p.filling))
		if p.filling, rest = append(p.filling, rest[:n]...), rest[n:]; len(p.filling) == unpack.PieceSize {
			p.startPiece()
		}
		if err := p.drainTo(runtime.GOMAXPROCS(0)); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (p *pieceWriter) startPiece() {
	data, done := p.filling, make(chan deflatedPiece, 1)
	p.filling, p.pending = nil, append(p.pending, done)
	go func() {
		deflater, ok := p.deflaters.Get().(*flate.Writer)
		if !ok {
			deflater = newDeflater()
		}
		defer p.deflaters.Put(deflater)
		var deflated bytes.Buffer
		deflater.Reset(&deflated)
		_, _ = deflater.Write(data) // a Buffer cannot fail
		_ = deflater.Flush()
		done <- deflatedPiece{deflated.Bytes(), crc32.ChecksumIEEE(data)}
	}()
}

func (p *pieceWriter) drainTo(left int) error {
	for len(p.pending) > left {
		piece := <-p.pending[0]
		p.pending, p.index = p.pending[1:], append(p.index, unpack.Piece{DeflatedSize: uint32(len(piece.data)), Checksum: piece.checksum})
		if _, err := p.out.Write(piece.data); err != nil {
			return err
		}
	}
	return nil
}

func (p *pieceWriter) Close() error {
	if p.filling != nil {
		p.startPiece()
	}
	if err := p.drainTo(0); err != nil {
		return err
	}
	_, err := io.WriteString(p.out, unpack.LastBlock)
	return err
}
