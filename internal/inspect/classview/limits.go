package classview

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/report"
)

// Ranking lists classes by how near they are to a limit of the class file format (JVMS 4.11).
type Ranking struct {
	Origin  report.Text `json:"origin"`
	Classes int         `json:"classes"`
	Nearest []Usage     `json:"nearest"`
	// Unreadable has the reasons why some files were left out.
	Unreadable []report.Text `json:"unreadable,omitempty"`
}

// Usage is a class with the limit that it is nearest to.
type Usage struct {
	Class report.Text `json:"class"`
	What  string      `json:"what"`
	Where report.Text `json:"where,omitempty"`
	Used  int         `json:"used"`
	Limit int         `json:"limit"`
	// Constants is how full its pool is, whichever limit is nearest.
	Constants int `json:"constants"`
}

func (u Usage) share() float64 { return float64(u.Used) / float64(u.Limit) }

// Rank returns the classes of a jar or a folder that are nearest to a limit: so many, or with zero, all.
func Rank(origin string, most int) (ranking *Ranking, err error) {
	path, err := classpath.OpenAlone(origin)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, path.Close()) }()
	files, err := path.All()
	if err != nil {
		return nil, err
	}
	usages, failures := make([]Usage, len(files)), make([]error, len(files))
	var next atomic.Int64
	var running sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		running.Go(func() {
			for i := next.Add(1) - 1; int(i) < len(files); i = next.Add(1) - 1 {
				usages[i], failures[i] = measure(files[i])
			}
		})
	}
	running.Wait()
	ranking = &Ranking{Origin: report.Text(origin), Nearest: slices.DeleteFunc(usages, func(u Usage) bool { return u.Limit == 0 })}
	for _, failure := range failures {
		if failure != nil {
			ranking.Unreadable = append(ranking.Unreadable, report.Text(failure.Error()))
		}
	}
	slices.SortStableFunc(ranking.Nearest, func(a, b Usage) int { return cmp.Compare(b.share(), a.share()) })
	if ranking.Classes = len(ranking.Nearest); most > 0 {
		ranking.Nearest = ranking.Nearest[:min(most, ranking.Classes)]
	}
	return ranking, nil
}

func measure(class classpath.Class) (Usage, error) {
	data, err := class.Read()
	if err != nil {
		return Usage{}, err
	}
	file, err := parse(data, class.Name+".class")
	if err != nil {
		return Usage{}, err
	}
	const mostParameterSlots = 255
	pool := file.Pool
	nearest := Usage{What: "constants", Used: pool.Len(), Limit: math.MaxUint16}
	consider := func(what, where string, used, limit int) {
		if u := (Usage{What: what, Where: report.Text(where), Used: used, Limit: limit}); u.share() > nearest.share() {
			nearest = u
		}
	}
	consider("fields", "", len(file.Fields), math.MaxUint16)
	consider("methods", "", len(file.Methods), math.MaxUint16)
	longest, at := 0, classfile.Index(0)
	for index := range classfile.Index(pool.Len()) {
		if pool.Tag(index) == classfile.TagUtf8 && len(pool.UTF8(index)) > longest {
			longest, at = len(pool.UTF8(index)), index
		}
	}
	consider("bytes of text", fmt.Sprint("#", at), longest, math.MaxUint16)
	for _, m := range file.Methods {
		name, slots := pool.UTF8(m.Name), classfile.ParamSlots(pool.UTF8(m.Descriptor))
		if !m.Access.Has(classfile.AccStatic) {
			slots++
		}
		consider("parameter slots", name, slots, mostParameterSlots)
		if m.Code != 0 {
			body := classfile.ReadCode(data, m.Code)
			consider("bytes of code", name, len(body.Bytecode), classfile.MaxCodeLength)
			consider("locals", name, body.MaxLocals, math.MaxUint16)
			consider("stack slots", name, body.MaxStack, math.MaxUint16)
		}
	}
	// The clones let the file go.
	nearest.Class, nearest.Where, nearest.Constants = report.Clone(classfile.JavaName(file.Name())), report.Clone(string(nearest.Where)), pool.Len()
	return nearest, nil
}

// Print writes a ranking for a person.
func (r *Ranking) Print(p *report.Printer) {
	p.Line(report.Heading, "%s: %s, the nearest to a limit of the class file format first", r.Origin, report.Count(r.Classes, "class"))
	p.Line(report.Faint, "%6s  %-31s %9s  %s", "full", "nearest limit", "constants", "class")
	for _, u := range r.Nearest {
		style := report.Plain
		if u.share() >= 0.8 {
			style = report.Bad
		}
		p.Put(style, "%5.1f%%", 100*u.share())
		p.Put(report.Plain, "  %-31s %9s  %s", fmt.Sprintf("%s of %s %s", report.Number(u.Used), report.Number(u.Limit), u.What), report.Number(u.Constants), u.Class)
		if u.Where != "" {
			p.Put(report.Faint, " (%s)", u.Where)
		}
		p.End()
	}
	for _, reason := range r.Unreadable {
		p.Put(report.Notable, "Warning: ").Line(report.Plain, "%s", reason)
	}
}
