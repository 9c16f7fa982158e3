// Package quickstart keeps Go's first threads from setting up malloc, in a program without cgo.
//
// purego starts each thread with a small block from malloc, which the thread frees. That makes
// glibc map an arena for it, and those of a short run take 0.3 ms. So this package defines the
// symbol by which purego calls free, and leaks the first few blocks. If purego should name it
// otherwise, only the saving is lost.
package quickstart
