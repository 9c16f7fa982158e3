package vm

import (
	"errors"
	"slices"

	"github.com/cortadovm/cortado/internal/adapter"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm/callsite"
)

// Concatenations and the methods of records are bound to classes that package adapter writes.

func (t *Thread) bindConcat(s *callsite.Site) (binding, error) {
	shape, pieces, ok := s.AsConcatenation()
	if !ok {
		return binding{}, nil
	}
	if _, err := t.resolveOperands(s); err != nil {
		return binding{}, err
	}
	target, err := t.concatenator(shape)
	if err != nil {
		return binding{}, err
	}
	return t.bindWithPieces(target, pieces)
}

// concatenator returns the adapter for a shape of concatenation.
func (t *Thread) concatenator(shape string) (*Method, error) {
	if m, known := t.vm.linkage.concatenators.Load(shape); known {
		return m.(*Method), nil
	}
	made, err := t.defineAdapter(t.vm.known.string, adapter.Concat(shape))
	if err != nil {
		return nil, err
	}
	m, _ := t.vm.linkage.concatenators.LoadOrStore(shape, made)
	return m.(*Method), nil
}

func (t *Thread) bindWithPieces(target *Method, pieces []string) (binding, error) {
	array, err := t.NewArrayWith(t.vm.known.string, len(pieces), func(i int) (heap.Ref, error) { return t.NewName(pieces[i]) })
	if err != nil {
		return binding{}, err
	}
	appendix, err := t.Construct(adapter.Pieces, "([Ljava/lang/String;)V", Object(array))
	return binding{target, appendix}, err
}

func (t *Thread) bindRecordMethod(s *callsite.Site) (b binding, err error) {
	r, names, ok := s.AsRecord()
	if !ok {
		return b, nil
	}
	if _, err := t.resolveOperands(s); err != nil {
		return b, err
	}
	switch s.Name {
	case "equals":
		b.target, err = t.defineAdapter(s.From, r.Equals(), s.From)
	case "hashCode":
		b.target, err = t.defineAdapter(s.From, r.HashCode(), s.From)
	default:
		return t.bindRecordText(s.From, r, names)
	}
	return b, err
}

func (t *Thread) bindRecordText(c *Class, r adapter.Record, names []string) (binding, error) {
	concat, err := t.concatenator(r.Shape())
	if err != nil {
		return binding{}, err
	}
	target, err := t.defineAdapter(c, r.ToString(concat.Class().Name()), c, concat.Class())
	if err != nil {
		return binding{}, err
	}
	simpleName, err := t.CallMethod(t.Mirror(c), "getSimpleName", "()Ljava/lang/String;")
	if err != nil {
		return binding{}, err
	}
	return t.bindWithPieces(target, adapter.RecordPieces(t.GoName(simpleName.Ref()), names))
}

// defineAdapter returns the method of a new adapter. The classes that it names are the given
// ones, which may be hidden, or else the bootstrap loader's.
func (t *Thread) defineAdapter(host *Class, file []byte, named ...*Class) (*Method, error) {
	c, err := t.defineNestmate(host, file)
	if err != nil {
		return nil, err
	}
	c.State().Verified = true
	pool := c.Pool()
	for i := range classfile.Index(pool.Len()) {
		if pool.Tag(i) != classfile.TagClass || i == c.This {
			continue
		}
		var target *Class
		if at := slices.IndexFunc(named, func(c *Class) bool { return c.Name() == pool.ClassName(i) }); at >= 0 {
			target = named[at]
		} else if target, err = t.BootClass(pool.ClassName(i)); err != nil {
			return nil, err
		}
		c.ClassLink(i).Resolved = target.Self
	}
	t.vm.loaders.mu.Lock()
	defer t.vm.loaders.mu.Unlock()
	for _, other := range named {
		err = errors.Join(err, t.keepAlive(t.vm.unitOf(c), other))
	}
	return &c.Methods()[0], err
}
