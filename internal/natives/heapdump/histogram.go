package heapdump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/threaddump"
	"github.com/cortadovm/cortado/internal/vm"
)

// ClassUsage is how much of the heap one class's instances take.
type ClassUsage struct {
	Class            string // as Class.getName gives it
	Instances, Bytes uint64
}

// Histogram counts the objects of each class, the largest total first. With live, it collects first.
func Histogram(t *vm.Thread, live bool) (rows []ClassUsage) {
	if live {
		t.Collect("Heap Inspection Initiated GC")
	}
	positions := map[abi.Offset]int{}
	t.StopTheWorld(func() {
		var last abi.Offset
		var row *ClassUsage
		t.Heap().Walk(func(object heap.Ref) {
			if class := t.Heap().ClassOf(object); class != last {
				if _, known := positions[class]; !known {
					positions[class], rows = len(rows), append(rows, ClassUsage{Class: strings.Clone(t.ClassOf(object).ExternalName())})
				}
				last, row = class, &rows[positions[class]]
			}
			row.Instances++
			row.Bytes += t.Heap().SizeOf(object)
		})
	})
	slices.SortFunc(rows, func(a, b ClassUsage) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Class, b.Class)) })
	return rows
}

// FormatHistogram lays a histogram out as jcmd does.
func FormatHistogram(rows []ClassUsage) string {
	var text strings.Builder
	var total ClassUsage
	text.WriteString(" num     #instances         #bytes  class name\n" + strings.Repeat("-", 55) + "\n")
	for i, r := range rows {
		fmt.Fprintf(&text, "%4d: %13d %14d  %s\n", i+1, r.Instances, r.Bytes, threaddump.Printable(r.Class))
		total.Instances, total.Bytes = total.Instances+r.Instances, total.Bytes+r.Bytes
	}
	fmt.Fprintf(&text, "Total %13d %14d\n", total.Instances, total.Bytes)
	return text.String()
}
