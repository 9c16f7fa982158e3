// Package cortado is a Java virtual machine in pure Go. It runs on the class
// library of an installed JDK 25.
//
// [New] starts a VM inside a Go program, and [Run] does what the java command
// does. Any number of VMs can share a process.
package cortado
