package main

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/tests/harness"
)

const (
	warmUps   = 3 // runs that fill the cache before "repeat" is timed
	caseLimit = 30 * time.Minute
)

type bench struct {
	runs    int
	command []string
	library jdk.JDK
	scratch string
	hello   *harness.Case

	measured []namedRow
}

func (b *bench) measure(ctx context.Context, c *harness.Case) (row, error) {
	ctx, cancel := context.WithTimeout(ctx, caseLimit)
	defer cancel()
	if err := c.Prepare(ctx, b.library); err != nil {
		return row{}, err
	}
	want, err := c.RunOnHotSpot(ctx)
	if err != nil {
		return row{}, err
	}
	cortado := func(cache string) (harness.Result, error) {
		got, err := c.RunOnCortado(ctx, b.command, cache)
		if report := got.Differences(want); err == nil && report != "" {
			err = errors.New(report)
		}
		return got, err
	}
	cold, warm := filepath.Join(b.scratch, "cold"), filepath.Join(b.scratch, "warm")
	if err := b.resetCache(ctx, warm); err != nil {
		return row{}, err
	}
	for range warmUps {
		if _, err := cortado(warm); err != nil {
			return row{}, err
		}
	}
	var hotspot, first, changed, repeat []harness.Result
	for range b.runs {
		reset := b.resetCache(ctx, cold)
		h, hotspotErr := c.RunOnHotSpot(ctx)
		f, firstErr := cortado(cold)
		r, repeatErr := cortado(warm)
		if err := errors.Join(reset, hotspotErr, firstErr, repeatErr); err != nil {
			return row{}, err
		}
		hotspot, first, repeat = append(hotspot, h), append(first, f), append(repeat, r)
		if c.HasOtherInput() {
			fill := b.fillWithOtherInput(ctx, c, cold)
			result, err := cortado(cold)
			if err := errors.Join(fill, err); err != nil {
				return row{}, err
			}
			changed = append(changed, result)
		}
	}
	return row{medians(hotspot), medians(first), medians(changed), medians(repeat)}, nil
}

// fillWithOtherInput leaves in cache what the case's program puts there when it has other work.
func (b *bench) fillWithOtherInput(ctx context.Context, c *harness.Case, cache string) error {
	err := b.resetCache(ctx, cache)
	for i := 0; i < warmUps && err == nil; i++ {
		err = c.RunOtherInput(ctx, b.command, cache)
	}
	return err
}

// resetCache leaves in cache only what hello world puts there.
func (b *bench) resetCache(ctx context.Context, cache string) error {
	if err := os.RemoveAll(cache); err != nil {
		return err
	}
	_, err := b.hello.RunOnCortado(ctx, b.command, cache)
	return err
}

func medians(results []harness.Result) cost {
	var milliseconds, megabytes []float64
	for _, result := range results {
		milliseconds = append(milliseconds, result.Wall.Seconds()*1000)
		megabytes = append(megabytes, float64(result.PeakMemory)/(1<<20))
	}
	return cost{median(milliseconds), median(megabytes)}
}

// median is NaN for a column that a case does not have.
func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
