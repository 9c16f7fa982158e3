//go:build !cgo

package quickstart

//go:cgo_import_dynamic cortado_free free "libc.so.6"
