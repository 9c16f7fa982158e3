package saved

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// mostVersions of a method's optimised code are kept. A method needs several when its
// speculations change as the program loads classes, and one for each hot loop.
const mostVersions = 6

// Save writes, as the boot layer or as the application's, what the run has added, if that is
// worth the writing. No Java thread is running.
func (s *Store) Save(boot bool) {
	cache := s.cache
	if cache == nil {
		return
	}
	// The optimiser may be installing code, but what it has not recorded is never used.
	s.mu.Lock()
	records, worth := slices.Clone(s.records), s.worth
	for m, cells := range s.profiles {
		records = append(records, layer.Record{Kind: recordProfile, Owner: uint32(m), Data: cells})
	}
	s.mu.Unlock()
	contents := s.layerContents()
	size := int64(len(contents.Sections[layer.Meta]) + len(contents.Sections[layer.Code]))
	const (
		staleAllowance = 16 << 20
		// Writing takes about a nanosecond a byte, and should pay within this many runs.
		payback = 8
	)
	switch {
	case s.layer != nil && s.layer.Damaged():
		cache.Discard()
	case !cache.CanSave() || s.abandoned.Load() || (worth+s.start.worth())*payback < size:
	case s.layer != nil && (size > 3*int64(contents.PeakUse)+staleAllowance || !s.layer.WhollyIntact()):
		cache.Discard()
	default:
		slices.Reverse(records)
		if s.layer != nil {
			records = append(records, s.layer.Records()...)
		}
		contents.Records = s.describeStart(withoutOldVersions(records))
		image := s.image()
		contents.Sections[layer.Heap], contents.HeapObjects = image.Bytes, image.ObjectBytes
		cache.Save(contents, boot)
	}
}

func (s *Store) layerContents() *layer.Contents {
	c := &layer.Contents{Summary: layer.Summary{Tops: s.vm.Area.Tops(), PeakUse: uint32(s.used.Load())}}
	if l := s.layer; l != nil {
		c.PeakUse, c.Generation = max(c.PeakUse, l.PeakUse), l.Generation+1
	}
	c.Sections[layer.Meta] = region.Slice[byte](s.vm.Space, abi.MetaStart, int(c.Tops[methodarea.Meta]-abi.MetaStart))
	c.Sections[layer.Code] = region.Slice[byte](s.vm.Space, code.BlobsStart, int(s.vm.Code.Top()-code.BlobsStart))
	return c
}

// withoutOldVersions thins out records, which come newest first.
func withoutOldVersions(records []layer.Record) []layer.Record {
	type subject struct {
		kind  layer.Kind
		owner uint32
	}
	versions := map[subject]int{}
	return slices.DeleteFunc(records, func(r layer.Record) bool {
		if r.Kind != recordOptimised && r.Kind != recordProfile {
			return false
		}
		key := subject{r.Kind, r.Owner}
		versions[key]++
		return versions[key] > mostVersions || r.Kind == recordProfile && versions[key] > 1
	})
}

// LacksBootLayer reports, once the VM has booted, whether saving now would give others a better start.
func (s *Store) LacksBootLayer() bool {
	return (s.layer == nil || s.layer.IsBoot && s.start.lacksBootClasses()) && s.IsRecording()
}
