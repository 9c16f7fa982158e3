package io

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

func terminalSettings(fd int) (*unix.Termios, error) { return unix.IoctlGetTermios(fd, unix.TCGETS) }

// ttyStatus returns a bit for each standard stream that is a terminal.
//
//java:static java/io/Console.ttyStatus()I
func ttyStatus(t *vm.Thread) (status int32) {
	for number := range int32(3) {
		if _, err := posix.Query(t, number, terminalSettings); err == nil {
			status |= 1 << number
		}
	}
	return status
}

// isInteractive is what updates before 25.0.3 ask instead.
//
//java:static java/io/Console.istty()Z
func isInteractive(t *vm.Thread) bool {
	const inputAndOutput = 3
	return ttyStatus(t)&inputAndOutput == inputAndOutput
}

//java:static jdk/internal/io/JdkConsoleImpl.echo(Z)Z
func setEcho(t *vm.Thread, on bool) (bool, error) {
	wasOn, err := posix.Query(t, 0, func(fd int) (bool, error) {
		settings, err := terminalSettings(fd)
		if err != nil {
			return false, err
		}
		wasOn := settings.Lflag&unix.ECHO != 0
		if settings.Lflag &^= unix.ECHO; on {
			settings.Lflag |= unix.ECHO
		}
		return wasOn, unix.IoctlSetTermios(fd, unix.TCSETS, settings)
	})
	return wasOn, posix.ThrowIO(t, err)
}
