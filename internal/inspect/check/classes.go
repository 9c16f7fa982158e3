package check

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
)

// scanAll shares the classes among a thread for each processor.
func (s *scanner) scanAll() error {
	all, err := s.path.All()
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return errors.New("the class path has no classes")
	}
	// Neighbours use each other, so a thread that takes several seldom races another to load one.
	const batch = 128
	var taken atomic.Int64
	work := func(s *scanner) {
		for end := taken.Add(batch); int(end-batch) < len(all) && s.failure == nil; end = taken.Add(batch) {
			for _, file := range all[end-batch : min(int(end), len(all))] {
				s.scanClass(file)
			}
		}
	}
	helpers := make([]scanner, min(runtime.GOMAXPROCS(0)-1, len(all)/batch))
	var running sync.WaitGroup
	for i := range helpers {
		running.Go(func() {
			helper := &helpers[i]
			if helper.t, helper.failure = s.machine.Attach(fmt.Sprint("check-", i), true); helper.failure == nil {
				helper.Checker = s.Checker
				work(helper)
				helper.t.Detach(nil)
			}
		})
	}
	work(s)
	s.t.Blocking(running.Wait)
	for _, helper := range helpers {
		s.merge(&helper)
	}
	return nil
}

func (s *scanner) scanClass(file classpath.Class) {
	if s.ignores(file.Name) {
		return
	}
	class, err := s.t.FindClass(s.loader, file.Name)
	switch {
	case err != nil && isMisplaced(file):
		s.discard(err)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.misplaced = append(s.misplaced, file)
	case err != nil:
		s.reportClass(file.Name, Loading, err)
	case class != nil && s.isOwn(class) && s.link(class): // a module of the JDK may hide it
		for i := range class.Methods() {
			s.scanMethod(&class.Methods()[i])
		}
	}
}

// isMisplaced reports whether a file holds a class of another name, and so is never loaded.
func isMisplaced(file classpath.Class) bool {
	parsed := parse(file)
	return parsed != nil && parsed.Name() != file.Name
}

// parse returns nil for a file that cannot be read or is no class.
func parse(file classpath.Class) *classfile.File {
	data, err := file.Read()
	if err != nil {
		return nil
	}
	parsed, err := classfile.Parse(data, classfile.Options{Preview: true})
	if err != nil {
		return nil
	}
	return parsed
}
