package heap

import (
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/region"
)

// DefaultMax returns a percentage of [host.MachineMemory], as a maximum heap. As in HotSpot, a
// small machine gives more: 128 MB, or half of what it has if that is less.
func DefaultMax(percent float64) uint64 {
	return min(shareOf(host.MachineMemory(), percent), largestAddressable())
}

// largestAddressable returns a maximum heap that suits the limit of `ulimit -v`. A heap
// reserves up to four times its size, beside the VM's other regions and Go's own.
func largestAddressable() uint64 {
	const others, least = 5 * gb, 32 * mb
	limit, _ := region.Limit()
	return max((max(limit, others)-others)/4, least)
}

func shareOf(memory uint64, percent float64) uint64 {
	share := max(uint64(float64(memory)*percent/100), min(memory/2, 128*mb))
	return min(region.AlignUp(share, region.HugePageSize), LargestMax)
}
