package jdbc

import (
	"context"
	"time"
)

// A database is never interrupted as other calls are: that closes its files, and unwinding may
// leave its shared state half changed. It is asked to cancel, and its caller does not wait.
const (
	// askEvery repeats Statement.cancel, which does nothing if the statement has yet to start.
	askEvery = 20 * time.Millisecond
	// giveUpAfter is when a call that nobody waits for is ended by force, with its connection.
	giveUpAfter = time.Minute
)

// worker runs the calls of a connection that their callers may leave. It stays between them, since
// growing a new goroutine's stack would take longer than a small query.
type worker struct {
	jobs    chan func()
	patient context.Context // ends only by force
	force   context.CancelFunc
}

func startWorker() *worker {
	w := &worker{jobs: make(chan func(), 1)}
	w.patient, w.force = context.WithCancel(context.Background())
	go func() {
		for job := range w.jobs {
			job()
		}
	}()
	return w
}

// await runs work on a connection, and returns early if ctx ends. The work then goes on until
// cancelling the statement, if there is one, takes effect; the connection is busy until then.
func await[T any](ctx context.Context, c *conn, statement *object, work func(ctx context.Context) (T, error)) (T, error) {
	var none T
	if err := c.ready(ctx); err != nil {
		return none, err
	}
	if ctx.Done() == nil {
		result, err := work(ctx)
		return result, c.failed(err)
	}
	var result T
	var err error
	if c.worker == nil {
		c.worker = startWorker()
	}
	patient, force, finished := c.worker.patient, c.worker.force, make(chan struct{})
	c.worker.jobs <- func() {
		defer close(finished)
		result, err = work(patient)
	}
	select {
	case <-finished:
		return result, c.failed(err)
	case <-ctx.Done():
	}
	idle := make(chan struct{})
	c.busy, c.suspect = idle, true
	go func() {
		defer close(idle)
		defer time.AfterFunc(giveUpAfter, force).Stop()
		if statement != nil {
			cancelUntil(patient, *statement, finished)
		}
		if <-finished; patient.Err() != nil {
			c.broken.Store(true)
		}
	}()
	return none, ctx.Err()
}

func askToCancel(ctx context.Context, statement object) {
	_ = tell(ctx, statement, "cancel") // a driver that cannot is left to finish
}

func cancelUntil(ctx context.Context, statement object, finished <-chan struct{}) {
	for {
		askToCancel(ctx, statement)
		select {
		case <-finished:
			return
		case <-time.After(askEvery):
		}
	}
}

// ready waits for a call that was left to finish.
func (c *conn) ready(ctx context.Context) error {
	if c.busy != nil {
		select {
		case <-c.busy:
			c.busy = nil
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// whenIdle cleans up now or, without holding up the caller, after a call that was left to finish.
func (c *conn) whenIdle(cleanUp func() error) error {
	if c.busy == nil {
		return c.failed(cleanUp())
	}
	earlier, idle := c.busy, make(chan struct{})
	c.busy = idle
	go func() {
		defer close(idle)
		if <-earlier; cleanUp() != nil {
			c.broken.Store(true)
		}
	}()
	return nil
}
