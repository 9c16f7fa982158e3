package profile

import (
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

// Merge adds an earlier run's cells to a copy of this run's. The earlier counts weigh half, but
// what has happened once never comes to count as never.
func Merge(cells, earlier []byte, pool *classfile.Pool, code []byte) {
	for site := range Sites(pool, code) {
		switch site.Kind {
		case Call:
			mergeCalls(cellsAt[abi.CallSite](cells, site), cellsAt[abi.CallSite](earlier, site))
		case Type:
			mergeTypes(cellsAt[TypeSite](cells, site), cellsAt[TypeSite](earlier, site))
		case Branch:
			now, then := cellsAt[BranchSite](cells, site), cellsAt[BranchSite](earlier, site)
			taken, fell := add(now.Taken(), then.Taken()), add(now.FellThrough, then.FellThrough)
			*now = BranchSite{taken + fell, fell}
		case Switch:
			now, then := region.Values[uint32](cells[site.At:]), region.Values[uint32](earlier[site.At:])
			for i := range classfile.ReadSwitch(code, site.BCI).Len() + 1 {
				now[i] = add(now[i], then[i])
			}
		}
	}
}

func cellsAt[T any](cells []byte, site Site) *T { return &region.Values[T](cells[site.At:])[0] }

func add(now, earlier uint32) uint32 {
	return uint32(min(uint64(now)+(uint64(earlier)+1)/2, math.MaxInt32))
}

func mergeCalls(now, then *abi.CallSite) {
	now.Misses = add(now.Misses, then.Misses)
	for i, entry := range then.Cache {
		at := slices.Index(now.Cache[:], entry)
		if at < 0 {
			at = slices.Index(now.Cache[:], 0)
		}
		switch {
		case entry == 0:
		case at < 0:
			now.Misses = add(now.Misses, then.Hits[i]+1)
		default:
			now.Cache[at], now.Hits[at] = entry, add(now.Hits[at], then.Hits[i])
		}
	}
}

func mergeTypes(now, then *TypeSite) {
	now.MoreClasses, now.Null, now.Failed = now.MoreClasses || then.MoreClasses, now.Null || then.Null, now.Failed || then.Failed
	for _, class := range then.Classes {
		switch free := slices.Index(now.Classes[:], 0); {
		case class == 0 || slices.Contains(now.Classes[:], class):
		case free < 0:
			now.MoreClasses = true
		default:
			now.Classes[free] = class
		}
	}
}

// Anonymise makes the classes for which absent is true count as unnamed others, in a copy of cells.
func Anonymise(cells []byte, pool *classfile.Pool, code []byte, absent func(class abi.Offset) bool) {
	for site := range Sites(pool, code) {
		switch site.Kind {
		case Call:
			calls := cellsAt[abi.CallSite](cells, site)
			for i, entry := range calls.Cache {
				if entry != 0 && absent(abi.Offset(entry)) {
					calls.Cache[i], calls.Hits[i], calls.Misses = 0, 0, calls.Misses+calls.Hits[i]+1
				}
			}
		case Type:
			types := cellsAt[TypeSite](cells, site)
			for i, class := range types.Classes {
				if class != 0 && absent(class) {
					types.Classes[i], types.MoreClasses = 0, true
				}
			}
		}
	}
}
