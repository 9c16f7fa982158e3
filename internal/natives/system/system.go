// Package system has the natives that describe the machine and the user: properties, time
// zone, load and limits, and the few that smaller modules have.
package system

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host/accounts"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// initIDs has nothing to prepare. In java.desktop it serves C code that draws, so without
// that the classes for colours, geometry and images in memory still work.
//
//java:static com/sun/management/internal/OperatingSystemImpl.initialize0()V
//java:static java/awt/AWTEvent.initIDs()V
//java:static java/awt/Checkbox.initIDs()V
//java:static java/awt/CheckboxMenuItem.initIDs()V
//java:static java/awt/Choice.initIDs()V
//java:static java/awt/Component.initIDs()V
//java:static java/awt/Container.initIDs()V
//java:static java/awt/Cursor.initIDs()V
//java:static java/awt/Dialog.initIDs()V
//java:static java/awt/Dimension.initIDs()V
//java:static java/awt/Event.initIDs()V
//java:static java/awt/Font.initIDs()V
//java:static java/awt/FontMetrics.initIDs()V
//java:static java/awt/Frame.initIDs()V
//java:static java/awt/Insets.initIDs()V
//java:static java/awt/Label.initIDs()V
//java:static java/awt/Menu.initIDs()V
//java:static java/awt/MenuBar.initIDs()V
//java:static java/awt/MenuItem.initIDs()V
//java:static java/awt/ScrollPane.initIDs()V
//java:static java/awt/ScrollPaneAdjustable.initIDs()V
//java:static java/awt/Scrollbar.initIDs()V
//java:static java/awt/TextArea.initIDs()V
//java:static java/awt/Toolkit.initIDs()V
//java:static java/awt/TrayIcon.initIDs()V
//java:static java/awt/Window.initIDs()V
//java:static java/awt/event/InputEvent.initIDs()V
//java:static java/awt/event/KeyEvent.initIDs()V
//java:static java/awt/event/MouseEvent.initIDs()V
//java:static java/awt/image/BufferedImage.initIDs()V
//java:static java/awt/image/ColorModel.initIDs()V
//java:static java/awt/image/IndexColorModel.initIDs()V
//java:static java/awt/image/Kernel.initIDs()V
//java:static java/awt/image/Raster.initIDs()V
//java:static java/awt/image/SampleModel.initIDs()V
//java:static java/awt/image/SinglePixelPackedSampleModel.initIDs()V
//java:static sun/awt/image/ByteComponentRaster.initIDs()V
//java:static sun/awt/image/BytePackedRaster.initIDs()V
//java:static sun/awt/image/IntegerComponentRaster.initIDs()V
//java:static sun/awt/image/ShortComponentRaster.initIDs()V
//java:static sun/java2d/Disposer.initIDs()V
//java:static sun/java2d/pipe/Region.initIDs()V
func initIDs() {}

// imageBuffer lets the library share the VM's mapping of the module image.
//
//java:static jdk/internal/jimage/NativeImageBuffer.getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;
func imageBuffer(t *vm.Thread, path heap.Ref) (heap.Ref, error) {
	if t.GoString(path) != filepath.Join(t.VM().Options().JDKHome, "lib", "modules") {
		return 0, nil
	}
	image := t.VM().Image().Bytes()
	return t.Construct("java/nio/DirectByteBuffer", "(JJ)V", vm.Long(int64(region.AddressOf(&image[0]))), vm.Long(int64(len(image))))
}

//java:native com/sun/security/auth/module/UnixSystem.getUnixInfo()V
func describeUser(t *vm.Thread, this heap.Ref) error {
	held := t.Hold(this)
	vm.Set(t, this, "uid", int64(os.Getuid()))
	vm.Set(t, this, "gid", int64(os.Getgid()))
	if user, found := accounts.Users.ByID(uint32(os.Getuid())); found {
		if err := posix.SetField(t, held, "username", user.Name, posix.Decode); err != nil {
			return err
		}
	}
	ids, _ := os.Getgroups()
	groups := make([]int64, len(ids))
	for i, id := range ids {
		groups[i] = int64(id)
	}
	return posix.SetField(t, held, "groups", groups, vm.NewArrayOf[int64])
}

// millisSinceFullCollection tells RMI's distributed collector whether to ask for another.
//
//java:static sun/rmi/transport/GC.maxObjectInspectionAge()J
func millisSinceFullCollection(t *vm.Thread) int64 {
	return time.Since(cmp.Or(t.Heap().Stats().Full.Last, t.VM().Started())).Milliseconds()
}

//java:unsupported com/sun/security/auth/module/NTSystem.getCurrent(Z)V it is for Windows
//java:unsupported com/sun/security/auth/module/NTSystem.getImpersonationToken0()J it is for Windows
