package lang

import (
	"math"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/lang/String.intern()Ljava/lang/String;
func intern(t *vm.Thread, this heap.Ref) heap.Ref { return t.Intern(this) }

//java:static java/lang/Float.floatToRawIntBits(F)I
func floatBits(f float32) int32 { return int32(math.Float32bits(f)) }

//java:static java/lang/Float.intBitsToFloat(I)F
func floatFromBits(bits int32) float32 { return math.Float32frombits(uint32(bits)) }

//java:static java/lang/Double.doubleToRawLongBits(D)J
func doubleBits(d float64) int64 { return int64(math.Float64bits(d)) }

//java:static java/lang/Double.longBitsToDouble(J)D
func doubleFromBits(bits int64) float64 { return math.Float64frombits(uint64(bits)) }
