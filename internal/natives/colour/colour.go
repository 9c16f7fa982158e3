// Package colour has the natives of java.awt's colour management, which replace liblcms.
package colour

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/icc"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

const cmmException = "java/awt/color/CMMException"

// resource is a profile or a conversion that Java holds by number.
type resource struct {
	profile  atomic.Pointer[icc.Profile]
	convert  *icc.Transform
	from, to pixelFormat
}

func resourceOf(t *vm.Thread, id int64) *resource { return host.Object[resource](t.VM().Host(), id) }

// keep numbers a resource, which lasts for as long as its owner is reachable.
func keep(t *vm.Thread, r *resource, owner heap.Ref) (int64, error) {
	const anyDisposer = 1 // stands for the address of a C function
	id := t.VM().Host().AddObject(r)
	_, err := t.CallStatic("sun/java2d/Disposer", "addRecord", "(Ljava/lang/Object;JJ)V", vm.Object(owner), vm.Long(anyDisposer), vm.Long(id))
	return id, err
}

//java:static sun/java2d/DefaultDisposerRecord.invokeNativeDispose(JJ)V
func dispose(t *vm.Thread, _, id int64) { host.RemoveObject[resource](t.VM().Host(), id) }

//java:static sun/java2d/cmm/lcms/LCMS.loadProfileNative([BLjava/lang/Object;)J
func loadProfile(t *vm.Thread, data, owner heap.Ref) (int64, error) {
	profile, err := icc.Parse(slices.Clone(vm.Elements[byte](t, data)))
	if err != nil {
		return 0, t.Throw(vm.IllegalArgumentException, "Invalid profile data")
	}
	r := new(resource)
	r.profile.Store(profile)
	return keep(t, r, owner)
}

//java:static sun/java2d/cmm/lcms/LCMS.getProfileDataNative(J)[B
func profileData(t *vm.Thread, id int64) (heap.Ref, error) {
	return t.NewBytes(resourceOf(t, id).profile.Load().Bytes())
}

func signature(tag int32) string { return string(binary.BigEndian.AppendUint32(nil, uint32(tag))) }

//java:static sun/java2d/cmm/lcms/LCMS.getTagNative(JI)[B
func tagData(t *vm.Thread, id int64, tag int32) (heap.Ref, error) {
	data := resourceOf(t, id).profile.Load().Tag(signature(tag))
	if data == nil {
		return 0, t.Throw(cmmException, "ICC Profile tag signature not found")
	}
	return t.NewBytes(data)
}

//java:static sun/java2d/cmm/lcms/LCMS.setTagDataNative(JI[B)V
func setTagData(t *vm.Thread, id int64, tag int32, data heap.Ref) error {
	if profile := &resourceOf(t, id).profile; !data.IsNull() {
		if changed, err := profile.Load().WithTag(signature(tag), vm.Elements[byte](t, data)); err == nil {
			profile.Store(changed)
			return nil
		}
	}
	return t.Throw(vm.IllegalArgumentException, "Can not write tag data.")
}

//java:static sun/java2d/cmm/lcms/LCMS.createNativeTransform([JIIILjava/lang/Object;)J
func createTransform(t *vm.Thread, ids heap.Ref, intent, from, to int32, owner heap.Ref) (int64, error) {
	var profiles []*icc.Profile
	for _, id := range vm.Elements[int64](t, ids) {
		profiles = append(profiles, resourceOf(t, id).profile.Load())
	}
	transform, err := icc.NewTransform(icc.Intent(intent), profiles...)
	if err != nil {
		return 0, t.Throw(cmmException, "Cannot get color transform")
	}
	return keep(t, &resource{convert: transform, from: formatOf(from), to: formatOf(to)}, owner)
}

// bytesOf views a byte[], short[] or int[], whose type the library numbers 0, 1 and 2.
func bytesOf(t *vm.Thread, array vm.Handle, kind int32) []byte {
	return region.AbsoluteSlice[byte](region.AddressOf(&vm.Elements[byte](t, array.Ref())[0]), t.Length(array.Ref())<<kind)
}

//java:static sun/java2d/cmm/lcms/LCMS.colorConvert(JIIIIIILjava/lang/Object;Ljava/lang/Object;II)V
func convert(t *vm.Thread, id int64, width, height, sourceAt, sourceStride, targetAt, targetStride int32,
	source, target heap.Ref, sourceKind, targetKind int32,
) error {
	const pixelsBetweenPolls = 1024
	r, in, out := resourceOf(t, id), t.Hold(source), t.Hold(target)
	for row := range int(height) {
		for column := 0; column < int(width); column += pixelsBetweenPolls {
			r.convertPixels(min(int(width)-column, pixelsBetweenPolls),
				bytesOf(t, in, sourceKind)[int(sourceAt)+row*int(sourceStride)+column*r.from.size:],
				bytesOf(t, out, targetKind)[int(targetAt)+row*int(targetStride)+column*r.to.size:])
			if err := t.Poll(); err != nil {
				return err
			}
		}
	}
	return nil
}
