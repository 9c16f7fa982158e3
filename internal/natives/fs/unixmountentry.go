package fs

import (
	"os"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// mountTable is a file in the format of fstab(5), read whole when it is opened.
type mountTable struct {
	lines []string
	next  int
}

// nextLine returns false at the end of a table, and for one that has been closed.
func nextLine(t *vm.Thread, id int64) (string, bool) {
	table := host.Object[mountTable](t.VM().Host(), id)
	if table == nil || table.next == len(table.lines) {
		return "", false
	}
	table.next++
	return table.lines[table.next-1], true
}

//java:static sun/nio/fs/LinuxNativeDispatcher.setmntent0(JJ)J
func openMounts(t *vm.Thread, path, _ int64) (int64, error) {
	content, err := posix.Call(t, func() ([]byte, error) { return os.ReadFile(posix.CString(path)) })
	if err != nil {
		return 0, throw(t, err)
	}
	return t.VM().Host().AddObject(&mountTable{lines: slices.Collect(strings.Lines(string(content)))}), nil
}

//java:static sun/nio/fs/LinuxNativeDispatcher.endmntent(J)V
func closeMounts(t *vm.Thread, id int64) { host.RemoveObject[mountTable](t.VM().Host(), id) }

//java:static sun/nio/fs/UnixNativeDispatcher.rewind(J)V
func rewindMounts(t *vm.Thread, id int64) {
	if table := host.Object[mountTable](t.VM().Host(), id); table != nil {
		table.next = 0
	}
}

//java:static sun/nio/fs/UnixNativeDispatcher.getlinelen(J)I
func nextLineLength(t *vm.Thread, id int64) int32 {
	if line, ok := nextLine(t, id); ok {
		return int32(len(line))
	}
	return posix.EOF
}

//java:static sun/nio/fs/LinuxNativeDispatcher.getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I
func nextMount(t *vm.Thread, id int64, entry heap.Ref, _ int64, _ int32) (int32, error) {
	names := [...]string{"name", "dir", "fstype", "opts"}
	var fields []string
	for len(fields) < len(names) || strings.HasPrefix(fields[0], "#") {
		line, ok := nextLine(t, id)
		if !ok {
			return posix.EOF, nil
		}
		fields = strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
	}
	escapes := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`)
	held := t.Hold(entry)
	for i, name := range names {
		if err := posix.SetField(t, held, name, escapes.Replace(fields[i]), posix.NewBytes); err != nil {
			return 0, err
		}
	}
	return 0, nil
}
