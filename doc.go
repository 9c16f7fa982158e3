// Package cortado is a Java virtual machine.
package cortado
