module github.com/cortadovm/cortado

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/google/go-cmp v0.7.0
	github.com/klauspost/compress v1.20.5
	golang.org/x/arch v0.33.0
	golang.org/x/net v0.64.0
	golang.org/x/sys v0.50.0
	golang.org/x/tools v0.26.0
)

require github.com/google/pprof v0.0.0-20261207092506-5fc685c84086
