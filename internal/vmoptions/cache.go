package vmoptions

import (
	"fmt"
	"math"

	"github.com/cortadovm/cortado/internal/cache"
)

// CacheLimit returns the most bytes that an environment lets the cache take.
func CacheLimit(getenv func(string) string) (int64, error) {
	text := getenv("CORTADO_CACHE_LIMIT")
	if text == "" {
		return cache.DefaultLimit, nil
	}
	size, ok := bytesOf(text)
	if !ok || size == 0 || size > math.MaxInt64 {
		return 0, fmt.Errorf("CORTADO_CACHE_LIMIT is %q; it takes a size such as 500m or 2g", text)
	}
	return int64(size), nil
}

// UseCache gives the VM its entry in the cache that an environment asks for, if that is any.
// The VM's JDKHome must be set.
func (s *Settings) UseCache(getenv func(string) string) error {
	folder := cache.Folder(getenv)
	if folder == "" {
		return nil
	}
	limit, err := CacheLimit(getenv)
	if err == nil {
		s.VM.Cache = &cache.Entry{Folder: folder, JDKHome: s.VM.JDKHome, Application: cache.Describe(&s.VM), Limit: limit}
	}
	return err
}
