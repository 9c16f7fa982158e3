// Package io has the natives of java.io's files and of the console.
package io

//go:generate go run ../../native/gen

// initIDs has nothing to prepare: fields are found by name when they are used.
//
//java:static java/io/FileDescriptor.initIDs()V
//java:static java/io/FileInputStream.initIDs()V
//java:static java/io/FileOutputStream.initIDs()V
//java:static java/io/RandomAccessFile.initIDs()V
//java:static java/io/UnixFileSystem.initIDs()V
func initIDs() {}
