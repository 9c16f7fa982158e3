//go:build go1.27

package gocall

const conventionIsKnown = false
