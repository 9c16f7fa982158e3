// Package page writes a tool's findings as one self-contained HTML page. The findings go in as
// JSON, and scripts make elements of them, never markup. The page's policy lets no other script
// run and nothing be fetched.
package page

import (
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
)

var (
	//go:embed style.css
	style string
	//go:embed common.js
	commonScript string
	//go:embed class.js
	classScript string
	//go:embed trace.js
	traceScript string
)

// Kind says which page to make of the data.
type Kind int

// The pages.
const (
	Class Kind = iota
	Trace
)

const skeleton = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Cortado</title>
<style>%s</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script id="data" type="application/json">%s</script>
<script>%s</script>
</html>
`

// Write writes a page.
func Write[T any](w io.Writer, kind Kind, data T) error {
	encoded, err := json.Marshal(data) // which escapes <, so that nothing can end the element
	if err != nil {
		return err
	}
	script := commonScript + [...]string{Class: classScript, Trace: traceScript}[kind]
	_, err = fmt.Fprintf(w, skeleton, digest(style), digest(script), style, encoded, script)
	return err
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}
