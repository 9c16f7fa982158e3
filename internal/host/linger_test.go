package host

import "testing"

type idleCounter int

func (c *idleCounter) BeginIdle() { *c++ }
func (c *idleCounter) EndIdle()   {}

func TestLingeringNeedsPromptRepliesAndQuiet(t *testing.T) {
	const requests = 100
	for name, c := range map[string]struct {
		replies     bool
		writer      int64
		otherWakes  uint32
		wantLingers idleCounter
	}{
		"prompt":         {replies: true, writer: 1, wantLingers: requests},
		"silent":         {writer: 1, wantLingers: 6},
		"another writes": {replies: true, writer: 2},
		"busy":           {replies: true, writer: 1, otherWakes: quietWakes + 1},
	} {
		h := newHost(t, Config{})
		if err := h.Prepare(); err != nil {
			t.Fatal(err)
		}
		near, far := socketPair(t, h)
		if c.replies {
			_, _ = far.Write(Caller{}, []byte{1})
		}
		h.poller.wakes.Store(1)
		var lingers idleCounter
		for range requests {
			if _, err := near.Write(Caller{ID: c.writer}, []byte{1}); err != nil {
				t.Fatal(err)
			}
			h.poller.wakes.Add(c.otherWakes)
			near.linger(Caller{ID: 1, Idler: &lingers})
		}
		if lingers != c.wantLingers {
			t.Errorf("%s: lingered %d times, want %d", name, lingers, c.wantLingers)
		}
	}
}
