package profile_test

import (
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

func TestOffsetsMatchTheStructs(t *testing.T) {
	branch := region.Bytes([]profile.BranchSite{{Executed: 1, FellThrough: 2}})
	if branch[profile.BranchExecuted] != 1 || branch[profile.BranchFellThrough] != 2 {
		t.Errorf("a BranchSite is % x", branch)
	}
	for offset, site := range map[int]profile.TypeSite{
		profile.TypeClasses: {Classes: [2]abi.Offset{1}}, profile.TypeMoreClasses: {MoreClasses: true},
		profile.TypeNull: {Null: true}, profile.TypeFailed: {Failed: true},
	} {
		if bytes := region.Bytes([]profile.TypeSite{site}); bytes[offset] != 1 || len(bytes)%profile.Alignment != 0 {
			t.Errorf("%+v is % x", site, bytes)
		}
	}
}

// poolNaming returns a pool whose constant 1 is a Methodref.
func poolNaming(class, name string) *classfile.Pool {
	data, offsets := []byte{0}, []uint32{0}
	text := func(s string) string { return "\x01\x00" + string(rune(len(s))) + s }
	for _, entry := range []string{"\x0a\x00\x02\x00\x03", "\x07\x00\x04", "\x0c\x00\x05\x00\x06", text(class), text(name), text("()V")} {
		offsets, data = append(offsets, uint32(len(data))), append(data, entry...)
	}
	return new(classfile.NewPool(data, offsets))
}

func TestPolymorphicNamesMatchTheLibrary(t *testing.T) {
	m := machinetest.New(t, 0)
	for _, name := range []string{"java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle", "java/lang/reflect/Method"} {
		methods := m.Class(name).Methods()
		for i := range methods {
			method := &methods[i]
			want := strings.Contains(name, "invoke") && method.IsNative() && method.Access.Has(classfile.AccVarargs)
			if got := profile.PolymorphismOf(poolNaming(name, method.Name()), 1); (got != profile.NotPolymorphic) != want {
				t.Errorf("%v is classed as %d", method, got)
			}
		}
	}
}

func TestForgetClasses(t *testing.T) {
	const live, dead = 0x100, 0x200
	m := machinetest.New(t, 0)
	method := m.Class("java/util/AbstractList").DeclaredMethod(methodarea.Sign("equals", "(Ljava/lang/Object;)Z"))
	pool, code := method.Class().Pool(), method.Code().Bytecode
	start := m.Cells(profile.Size(&pool, code))
	var call *abi.CallSite
	var test *profile.TypeSite
	for site := range profile.Sites(&pool, code) {
		switch site.Kind {
		case profile.Call:
			call = region.At[abi.CallSite](m.Space, start+site.At)
		case profile.Type:
			test = region.At[profile.TypeSite](m.Space, start+site.At)
		}
	}
	call.Cache, test.Classes = [2]uint64{1<<32 | dead, 2<<32 | live}, [2]abi.Offset{live, dead}
	profile.ForgetClasses(m.Space, start, &pool, code, func(class abi.Offset) bool { return class == dead })
	if call.Cache != [2]uint64{0, 2<<32 | live} || test.Classes != [2]abi.Offset{live, 0} {
		t.Errorf("left %+v and %+v", *call, *test)
	}
}
