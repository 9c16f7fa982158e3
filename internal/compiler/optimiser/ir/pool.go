package ir

// Pool hands out zeroed values and slices that all die together, and reuses their memory.
type Pool[T any] struct {
	chunks  [][]T
	current int // how many chunks are in use
	free    []T
}

const (
	chunkLength = 512
	// keptChunks bounds what one huge compilation leaves behind.
	keptChunks = 64
)

// New returns a zero T.
func (p *Pool[T]) New() *T { return &p.Slice(1)[0] }

// Slice returns n zero values. Appending to them does not disturb the pool.
func (p *Pool[T]) Slice(n int) []T {
	if n > len(p.free) {
		if n > chunkLength/2 {
			return make([]T, n)
		}
		if p.current == len(p.chunks) {
			p.chunks = append(p.chunks, make([]T, chunkLength))
		}
		p.free = p.chunks[p.current]
		p.current++
	}
	s := p.free[:n:n]
	p.free = p.free[n:]
	return s
}

// Clone returns a copy of s.
func (p *Pool[T]) Clone(s []T) []T {
	c := p.Slice(len(s))
	copy(c, s)
	return c
}

// Append is like the built-in function, but grows s within the pool.
func (p *Pool[T]) Append(s []T, element T) []T {
	if len(s) == cap(s) {
		grown := p.Slice(max(2, 2*len(s)))
		s = grown[:copy(grown, s)]
	}
	return append(s, element)
}

// Reset takes back all that the pool has handed out.
func (p *Pool[T]) Reset() {
	for i, chunk := range p.chunks[:p.current] {
		if i == p.current-1 {
			chunk = chunk[:len(chunk)-len(p.free)]
		}
		clear(chunk)
	}
	if len(p.chunks) > keptChunks {
		clear(p.chunks[keptChunks:])
		p.chunks = p.chunks[:keptChunks]
	}
	p.current, p.free = 0, nil
}

// Zeroed returns n zero values, in the memory of s if it has room.
func Zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/2)
	}
	s = s[:n]
	clear(s)
	return s
}
