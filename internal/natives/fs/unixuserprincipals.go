package fs

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host/accounts"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/nio/fs/UnixNativeDispatcher.getpwuid(I)[B
func userName(t *vm.Thread, id int32) (heap.Ref, error) { return accountName(t, accounts.Users, id) }

//java:static sun/nio/fs/UnixNativeDispatcher.getgrgid(I)[B
func groupName(t *vm.Thread, id int32) (heap.Ref, error) { return accountName(t, accounts.Groups, id) }

//java:static sun/nio/fs/UnixNativeDispatcher.getpwnam0(J)I
func userID(name int64) int32 { return accountID(accounts.Users, name) }

//java:static sun/nio/fs/UnixNativeDispatcher.getgrnam0(J)I
func groupID(name int64) int32 { return accountID(accounts.Groups, name) }

func accountName(t *vm.Thread, database accounts.Database, id int32) (heap.Ref, error) {
	return bytesFrom(t, func() (string, error) {
		if account, found := database.ByID(uint32(id)); found {
			return account.Name, nil
		}
		return "", unix.ENOENT
	})
}

func accountID(database accounts.Database, name int64) int32 {
	if account, found := database.ByName(posix.CString(name)); found {
		return int32(account.ID)
	}
	return -1
}
