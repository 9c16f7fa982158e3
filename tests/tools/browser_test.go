//go:build workloads

package tools

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// browser is headless Chromium, driven through the DevTools protocol on a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	loaded   bool
}

func startBrowser(t *testing.T) *browser {
	arguments := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--remote-debugging-pipe", "--window-size=1280,800", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	theirCommands, commands, err1 := os.Pipe()
	replies, theirReplies, err2 := os.Pipe()
	process := exec.CommandContext(ctx, "chromium", arguments...)
	process.ExtraFiles = []*os.File{theirCommands, theirReplies}
	if err := errors.Join(err1, err2, process.Start(), theirCommands.Close(), theirReplies.Close()); err != nil {
		t.Fatalf("%v; `make packages` installs chromium", err)
	}
	t.Cleanup(func() {
		// Chromium ends when its commands do.
		if err := errors.Join(commands.Close(), process.Wait(), replies.Close()); err != nil {
			t.Error(err)
		}
	})
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := call[struct{ TargetID string }](b, "Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = call[struct{ SessionID string }](b, "Target.attachToTarget", `{"flatten": true, "targetId": `+quote(target)+`}`).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log"} {
		call[struct{}](b, domain+".enable", "{}")
	}
	return b
}

func quote(text string) string { return string(must(json.Marshal(text))) }

type reply struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

// next reads a message. An exception, a dialog or a refused resource fails the test.
func (b *browser) next() (r reply) {
	text, err := b.replies.ReadString(0)
	if err == nil {
		err = json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &r)
	}
	if err != nil || r.Error != nil || slices.Contains([]string{"Runtime.exceptionThrown", "Page.javascriptDialogOpening", "Log.entryAdded"}, r.Method) {
		b.t.Fatalf("Chromium: %v %s", err, text)
	}
	b.loaded = b.loaded || r.Method == "Page.loadEventFired"
	return r
}

func call[T any](b *browser, method, parameters string) T {
	b.lastID++
	session := ""
	if b.session != "" {
		session = `, "sessionId": ` + quote(b.session)
	}
	must(fmt.Fprintf(b.commands, `{"id": %d, "method": %q, "params": %s%s}`+"\x00", b.lastID, method, parameters, session))
	for {
		if r := b.next(); r.ID == b.lastID {
			return decodeAll[T](b.t, string(r.Result))[0]
		}
	}
}

func (b *browser) open(path string) {
	b.loaded = false
	for call[struct{}](b, "Page.navigate", `{"url": `+quote("file://"+path)+`}`); !b.loaded; {
		b.next()
	}
}

func (b *browser) evaluate(expression string) string {
	b.t.Helper()
	r := call[struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}](b, "Runtime.evaluate", `{"expression": `+quote("String("+expression+")")+`}`)
	if r.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, r.ExceptionDetails)
	}
	return r.Result.Value
}

// visible is an expression for the elements that match a selector and can be seen.
func visible(selector string) string {
	return "[...document.querySelectorAll(" + quote(selector) + ")].filter(e => e.checkVisibility())"
}

// text returns a line for each visible element that matches a selector.
func (b *browser) text(selector string) string {
	return b.evaluate(visible(selector) + `.map(e => e.innerText.replace(/\s+/g, " ") + "\n").join("")`)
}

// click moves the mouse to the first visible match with a text in it, and presses there.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	place := b.evaluate("(e => { e.scrollIntoView({block: 'center'}); const r = e.getBoundingClientRect(); return `\"x\": ${r.x + r.width / 2}, \"y\": ${r.y + r.height / 2}` })(" +
		visible(selector) + ".find(e => (e.textContent + e.title).includes(" + quote(text) + ")))")
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		call[struct{}](b, "Input.dispatchMouseEvent", fmt.Sprintf(`{"type": %q, "button": "left", "clickCount": 1, %s}`, kind, place))
	}
}
