// Package accounts reads the system's users and groups from /etc/passwd and /etc/group.
//
// It stands in for os/user, which links the C library whenever cgo is available.
package accounts

import (
	"os"
	"strconv"
	"strings"
)

// Database is the path of a file of accounts.
type Database string

// The system's databases.
const (
	Users  Database = "/etc/passwd"
	Groups Database = "/etc/group"
)

// Account is a user or a group.
type Account struct {
	Name string
	ID   uint32
	Home string // of a user
}

// ByID returns the first account with an id.
func (d Database) ByID(id uint32) (Account, bool) {
	return d.find(func(a Account) bool { return a.ID == id })
}

// ByName returns the first account with a name.
func (d Database) ByName(name string) (Account, bool) {
	return d.find(func(a Account) bool { return a.Name == name })
}

func (d Database) find(matches func(Account) bool) (Account, bool) {
	const nameField, idField, homeField = 0, 2, 5
	content, _ := os.ReadFile(string(d)) // a container may have none
	for line := range strings.Lines(string(content)) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) <= idField || strings.HasPrefix(fields[nameField], "#") {
			continue
		}
		id, err := strconv.ParseUint(fields[idField], 10, 32)
		account := Account{Name: fields[nameField], ID: uint32(id)}
		if len(fields) > homeField {
			account.Home = fields[homeField]
		}
		if err == nil && matches(account) {
			return account, true
		}
	}
	return Account{}, false
}
