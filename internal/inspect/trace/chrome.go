package trace

import (
	"cmp"
	"os"

	"github.com/cortadovm/cortado/internal/inspect/report"
)

// chromeEvent is a record of the Trace Event Format.
type chromeEvent struct {
	Name     report.Text     `json:"name"`
	Category Kind            `json:"cat,omitempty"`
	Phase    string          `json:"ph"`
	At       Microseconds    `json:"ts"`
	Duration Microseconds    `json:"dur,omitempty"`
	Process  int             `json:"pid"`
	Thread   int64           `json:"tid"`
	Args     chromeArguments `json:"args"`
}

type chromeArguments struct {
	Name   report.Text `json:"name,omitempty"`
	Detail report.Text `json:"detail,omitempty"`
	Locals report.Text `json:"locals,omitempty"`
	Stack  report.Text `json:"stack,omitempty"`
}

// The phases of a record.
const (
	phaseComplete = "X"
	phaseInstant  = "i"
	phaseMetadata = "M"
)

type chromeSink struct {
	jsonWriter
	separator string
	named     map[int64]report.Text // threads
}

// Chrome returns a sink that writes the Trace Event Format, which Perfetto opens, and closes the file.
func Chrome(file *os.File) Sink {
	s := &chromeSink{jsonWriter: newJSONWriter(file), named: map[int64]report.Text{}}
	s.writeText("[\n")
	return s
}

// write puts what has no thread of its own on a track numbered zero.
func (s *chromeSink) write(thread report.Text, e chromeEvent) {
	records := []chromeEvent{e}
	if thread = cmp.Or(thread, "VM"); s.named[e.Thread] != thread {
		s.named[e.Thread] = thread
		records = append(records, chromeEvent{Name: "thread_name", Phase: phaseMetadata, Thread: e.Thread, Args: chromeArguments{Name: thread}})
	}
	for _, record := range records {
		record.Process = 1
		s.writeText(s.separator)
		writeValue(&s.jsonWriter, record)
		s.separator = ","
	}
}

func (s *chromeSink) Event(e *Event) {
	record := chromeEvent{
		Name: report.Text(e.Kind), Category: e.Kind, Phase: phaseInstant, At: e.At - e.Duration, Duration: e.Duration,
		Thread: e.ThreadID, Args: chromeArguments{Detail: e.Detail},
	}
	if e.Class != "" {
		record.Name += " " + e.Subject()
	}
	if e.Duration > 0 {
		record.Phase = phaseComplete
	}
	s.write(e.Thread, record)
}

func (s *chromeSink) Step(step *Step) {
	top := step.Frames[0]
	name := top.Method
	if in := step.Instruction; in != nil {
		name = report.Textf("%s %d: %s", name, in.Offset, in.Op)
	}
	s.write(step.Thread, chromeEvent{
		Name: name, Category: "step", Phase: phaseInstant, At: step.At, Thread: step.ThreadID,
		Args: chromeArguments{Locals: report.Text(spellVariables(top.Locals)), Stack: report.Text(spellVariables(top.Stack))},
	})
}

func (s *chromeSink) Close() error {
	s.writeText("]\n")
	return s.jsonWriter.Close()
}
