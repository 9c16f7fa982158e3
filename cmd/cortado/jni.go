//go:build !nojni

package main

import _ "github.com/cortadovm/cortado/jni"
