package profile_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/region"
)

// cells are those of everyKind.
type cells struct {
	Call   abi.CallSite
	Type   profile.TypeSite
	Branch profile.BranchSite
	Switch [2]uint32
}

var everyKind = []byte{
	byte(classfile.OpInvokevirtual), 0, 1, byte(classfile.OpAastore), byte(classfile.OpIfeq), 0, 3,
	byte(classfile.OpTableswitch), 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 7, 0, 0, 0, 0,
}

func randomCells(random *rand.Rand) (c cells) {
	count := func() uint32 { return []uint32{0, 1, random.Uint32N(1000), math.MaxInt32}[random.IntN(4)] }
	for i, class := range random.Perm(4)[:random.IntN(3)] {
		c.Call.Cache[i], c.Call.Hits[i], c.Type.Classes[i] = 1<<32|uint64(class+1), count(), abi.Offset(class+1)
	}
	c.Call.Misses, c.Type.Null, c.Type.Failed, c.Type.MoreClasses = count(), count() == 0, count() == 0, count() == 0
	c.Branch.FellThrough, c.Switch = count(), [2]uint32{count(), count()}
	c.Branch.Executed = c.Branch.FellThrough + count()
	return c
}

func merged(t *testing.T, now, earlier cells) cells {
	pool, result := poolNaming("A", "m"), []cells{now}
	if size := profile.Size(pool, everyKind); size != region.SizeOf[cells]() {
		t.Fatalf("the cells take %d bytes", size)
	}
	profile.Merge(region.Bytes(result), region.Bytes([]cells{earlier}), pool, everyKind)
	return result[0]
}

// covers reports whether c allows for all that other has seen, so that code speculates against none of it.
func (c cells) covers(other cells) bool {
	implies := func(a, b bool) bool { return !a || b }
	ok := implies(other.Type.Null, c.Type.Null) && implies(other.Type.Failed, c.Type.Failed) &&
		implies(other.Type.MoreClasses, c.Type.MoreClasses) && implies(other.Call.Misses > 0, c.Call.Misses > 0) &&
		implies(other.Branch.Taken() > 0, c.Branch.Taken() > 0) && implies(other.Branch.FellThrough > 0, c.Branch.FellThrough > 0)
	for i := range 2 {
		entry, class := other.Call.Cache[i], other.Type.Classes[i]
		ok = ok && implies(other.Switch[i] > 0, c.Switch[i] > 0) &&
			implies(entry != 0, c.Call.Misses > 0 || slices.Contains(c.Call.Cache[:], entry)) &&
			implies(class != 0, c.Type.MoreClasses || slices.Contains(c.Type.Classes[:], class))
	}
	return ok
}

func TestMergingForgetsNothingAndInventsNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 5000 {
		now, earlier := randomCells(random), randomCells(random)
		got := merged(t, now, earlier)
		if !got.covers(now) || !got.covers(earlier) || merged(t, now, cells{}) != now {
			t.Fatalf("%+v and\n%+v give\n%+v", now, earlier, got)
		}
		if faded := merged(t, cells{}, earlier); !earlier.covers(faded) {
			t.Fatalf("%+v alone gives\n%+v", earlier, faded)
		}
	}
}

func TestEarlierCountsFadeButNeverVanish(t *testing.T) {
	c := cells{Branch: profile.BranchSite{Executed: 1000, FellThrough: 200}}
	if c = merged(t, cells{Branch: profile.BranchSite{Executed: 10}}, c); c.Branch.Taken() != 410 || c.Branch.FellThrough != 100 {
		t.Errorf("got %+v", c.Branch)
	}
	for range 40 {
		c = merged(t, cells{}, c)
	}
	if c.Branch.Taken() != 1 || c.Branch.FellThrough != 1 {
		t.Errorf("got %+v", c.Branch)
	}
}

func TestAnonymisedClassesCountAsOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 2000 {
		before, absent := randomCells(random), abi.Offset(1+random.IntN(4))
		after := []cells{before}
		profile.Anonymise(region.Bytes(after), poolNaming("A", "m"), everyKind, func(class abi.Offset) bool { return class == absent })
		got := after[0]
		named := slices.Contains(got.Type.Classes[:], absent) || slices.Contains(got.Call.Cache[:], 1<<32|uint64(absent))
		if named || !got.covers(before) || !slices.Contains(before.Type.Classes[:], absent) && got != before {
			t.Fatalf("without %d, %+v gives\n%+v", absent, before, got)
		}
	}
}
