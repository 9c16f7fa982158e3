package unpack

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"runtime"
	"sync"

	"github.com/cortadovm/cortado/internal/inflate"
)

// Inflating the module image is most of a first start. It is one deflated stream to any other
// program, but is made of pieces that start afresh, so that every processor can take a share.
const (
	// PiecesEntry has a [Piece] for each PieceSize bytes of [ImageEntry], in little-endian order.
	PiecesEntry = "cortado-pieces"
	PieceSize   = 1 << 20
	// LastBlock follows the pieces, and ends the stream with no more data.
	LastBlock = "\x03\x00"
)

// Piece is a part of a deflated stream that ends on a byte boundary and refers to nothing before it.
type Piece struct {
	DeflatedSize uint32
	Checksum     uint32 // the CRC-32 of what it inflates to
}

// piecesOf returns nil unless the index is that of the entry, which someone may have replaced.
func piecesOf(entry *zip.File, index string) []Piece {
	count := (entry.UncompressedSize64 + PieceSize - 1) / PieceSize
	if entry.Method != zip.Deflate || uint64(len(index)) != count*uint64(binary.Size(Piece{})) {
		return nil
	}
	pieces, total := make([]Piece, count), uint64(len(LastBlock))
	_, _ = binary.Decode([]byte(index), binary.LittleEndian, pieces) // it has the right length
	for _, piece := range pieces {
		if total += uint64(piece.DeflatedSize); piece.DeflatedSize > 2*PieceSize {
			return nil
		}
	}
	if total != entry.CompressedSize64 {
		return nil
	}
	return pieces
}

func inflatePieces(target io.WriterAt, archive io.ReaderAt, entry *zip.File, pieces []Piece) error {
	start, err := entry.DataOffset()
	if err != nil {
		return err
	}
	type job struct {
		Piece
		from, to int64
	}
	jobs := make(chan job, len(pieces))
	for i, piece := range pieces {
		jobs <- job{piece, start, int64(i) * PieceSize}
		start += int64(piece.DeflatedSize)
	}
	close(jobs)
	work := func() error {
		decoder, input, output := new(inflate.Decoder), make([]byte, 2*PieceSize), make([]byte, PieceSize)
		for j := range jobs {
			deflated, inflated := input[:j.DeflatedSize], output[:min(PieceSize, int64(entry.UncompressedSize64)-j.to)]
			if _, err := archive.ReadAt(deflated, j.from); err != nil {
				return err
			}
			decoder.Reset(true)
			if written, _, _, err := decoder.Inflate(inflated, deflated); err != nil {
				return err
			} else if written != len(inflated) || crc32.ChecksumIEEE(inflated) != j.Checksum {
				return fmt.Errorf("at byte %d: %w", j.to, zip.ErrChecksum)
			}
			if _, err := target.WriteAt(inflated, j.to); err != nil {
				return err
			}
		}
		return nil
	}
	const mostWorkers = 8 // beyond which the file system sets the pace
	var workers sync.WaitGroup
	failures := make([]error, min(runtime.GOMAXPROCS(0), mostWorkers))
	for i := range failures {
		workers.Go(func() { failures[i] = work() })
	}
	workers.Wait()
	return cmp.Or(failures...)
}
