package heap

import "time"

// The policy's constants. A share of time is pause / (pause + the run before it).
const (
	firstEden    = 8 * mb
	smallestEden = 4 * mb
	// Eden grows freely up to cheapEden, and then on trial, in proportion to the old
	// generation. It goes back unless the work for each byte allocated falls to usefulGrowth
	// of what it was, or the last full collection showed that promoted objects die.
	cheapEden      = 32 * mb
	usefulGrowth   = 0.8
	restAfterTrial = 32 // collections
	// Objects that all survive may yet die soon after. Once this many edens have been copied, the
	// memory of a trial is small beside theirs.
	blindTrial = 4

	leastWork = 256 * kb // stands for stopping and starting the world
	mostWork  = 64 * mb  // of a collection after which eden may still grow; this bounds pauses

	growShare    = 0.03  // of time in young collections, above which eden doubles
	shrinkShare  = 0.004 // below which it halves
	calmToShrink = 8     // collections in a row

	longestTenuring = 6 // collections that an object may stay young for
	hastyPromotions = 8 // collections that promote at once, after ageing has proved futile

	smallestOldGrowth = 32 * mb
	costlyFullShare   = 0.05

	// The heap is thrashing after this many full collections in a row that take nearly
	// all the time and leave under 1/thrashingFree of it free.
	thrashingFulls = 3
	thrashingShare = 0.9
	thrashingFree  = 50
)

// policy sizes the generations, trading memory against time spent collecting.
type policy struct {
	max, initial uint64
	fixedEden    bool

	eden        uint64
	tenuringAge uint64 // objects of this age or more are promoted
	oldLimit    uint64 // the tenured bytes at which the next collection is full

	resumed    time.Time // when the last collection ended
	lastFree   uint64    // and what it left
	calm       int
	costlyWork uint64 // of collections over growShare, since eden last grew
	trial      edenTrial
	rest       int    // collections until the next trial
	aged       uint64 // bytes that the last collection copied to a survivor space from eden
	hasty      int    // collections left that promote at once
	premature  bool   // most of what was promoted before the last full collection had died

	lastFull  time.Time
	lastLive  uint64
	thrashing int
}

// edenTrial has eden's size, and the work for each byte allocated, before it last grew.
type edenTrial struct {
	eden uint64
	cost float64
}

func newPolicy(cfg Config, now time.Time) policy {
	p := policy{
		max: cfg.Max, initial: cfg.Initial, fixedEden: cfg.Young != 0,
		eden: cfg.Young, tenuringAge: longestTenuring,
		resumed: now, lastFree: cfg.Max, lastFull: now,
	}
	if !p.fixedEden {
		p.eden = min(firstEden, p.edenBound())
	}
	p.oldLimit = max(p.initial, p.max/64, smallestOldGrowth)
	return p
}

func (p *policy) edenBound() uint64 { return min(p.max/3, largestEden) &^ (granuleSize - 1) }

func (p *policy) survivorCapacity() uint64 { return p.eden / 2 }

// largeAllowance is how much may be allocated in large arrays between collections.
func (p *policy) largeAllowance() uint64 { return max(p.eden, firstEden) }

func (p *policy) wantsFull(tenured uint64) bool { return tenured > p.oldLimit }

// leastFree is the room that a young collection must leave, or a full one follows.
func (p *policy) leastFree() uint64 { return min(p.max/8, (p.max-min(p.lastLive, p.max))/2) }

func (p *policy) resume(now time.Time, free uint64) { p.resumed, p.lastFree = now, free }

func shareOfTime(pause, before time.Duration) float64 {
	return float64(pause) / float64(max(pause+before, 1))
}

type youngOutcome struct {
	start              time.Time
	pause              time.Duration
	allocated, tenured uint64
	copied             ageTable
	scanned            uint64
}

func (p *policy) afterYoung(o youngOutcome) {
	p.chooseTenuringAge(o)
	if o.copied[0] > o.allocated/4*3 && !p.premature {
		// The program is building something, so a full collection would find little.
		p.oldLimit = max(p.oldLimit, min(p.oldLimit+2*o.copied[0], p.max/16))
	}
	if !p.fixedEden {
		p.resizeEden(o)
	}
}

// work estimates the cost of a collection in bytes copied. Unlike its pause, that does not
// depend on what else the machine is doing.
func (o *youngOutcome) work() uint64 {
	work := leastWork + o.scanned/2
	for _, bytes := range o.copied {
		work += bytes
	}
	return work
}

func (p *policy) resizeEden(o youngOutcome) {
	share := shareOfTime(o.pause, o.start.Sub(p.resumed))
	if share >= shrinkShare {
		p.calm = 0
	} else if p.calm++; p.calm >= calmToShrink {
		p.calm = 0
		p.eden = min(p.eden, max(p.eden/2&^(granuleSize-1), smallestEden))
	}
	if o.allocated < p.eden/2 {
		return // it was not eden that filled, so this says nothing of its size
	}
	cost, trial := float64(o.work())/float64(o.allocated), p.trial
	p.trial = edenTrial{}
	if share > growShare {
		p.costlyWork += o.work()
	}
	switch {
	case trial.eden != 0 && cost > trial.cost*usefulGrowth && (!p.premature || o.work() > mostWork):
		p.eden, p.rest = min(p.eden, trial.eden), restAfterTrial
	case share <= growShare || p.costlyWork < p.priceOfGrowth():
		// New pages cost nearly as much as copying, so a short run is better off without them.
	case p.eden < cheapEden:
		p.eden, p.costlyWork = min(2*p.eden, cheapEden, p.edenBound()), 0
	case p.rest > 0:
		p.rest--
	case (p.premature || o.copied[0] < o.allocated/2 || p.costlyWork > blindTrial*p.eden) && o.work() <= mostWork:
		if grown := min(2*p.eden, max(4*cheapEden, o.tenured&^(granuleSize-1)), p.edenBound()); grown >= p.eden/2*3 {
			p.trial, p.eden, p.costlyWork = edenTrial{p.eden, cost}, grown, 0
		}
	}
}

// priceOfGrowth is the work that collections must have done before eden doubles. Once eden is a
// good part of a short job's memory, the job is likely to end before more of it pays.
func (p *policy) priceOfGrowth() uint64 {
	if p.eden > firstEden && p.eden <= cheapEden {
		return 2 * p.eden
	}
	return p.eden / 4 * 3
}

// chooseTenuringAge keeps objects young for as long as that is cheap, or lets them die.
func (p *policy) chooseTenuringAge(o youngOutcome) {
	plenty := p.eden / 16
	if p.aged > plenty && o.copied[1] > p.aged/8*7 {
		p.hasty = hastyPromotions
	}
	p.aged = 0
	if p.tenuringAge > 0 {
		p.aged = min(o.copied[0], p.survivorCapacity())
	}
	if p.hasty > 0 && o.copied[0] > plenty {
		p.hasty--
		p.tenuringAge = 0
		return
	}
	p.hasty = 0
	p.tenuringAge = 1
	for kept := o.copied[0]; kept <= plenty && p.tenuringAge < longestTenuring; p.tenuringAge++ {
		kept += o.copied[p.tenuringAge]
	}
}

type fullOutcome struct {
	start         time.Time
	pause         time.Duration
	tenured, live uint64 // before and after
}

func (p *policy) afterFull(o fullOutcome) {
	share := shareOfTime(o.pause, o.start.Sub(p.lastFull))
	growth := o.live * 3 / 4
	if share > costlyFullShare {
		growth = o.live * 3 / 2
	}
	p.oldLimit = max(o.live+max(growth, smallestOldGrowth), p.initial)
	p.premature = o.tenured > p.lastLive && o.live < p.lastLive+(o.tenured-p.lastLive)/2
	p.lastFull, p.lastLive, p.aged = o.start.Add(o.pause), o.live, 0

	if o.live+p.max/thrashingFree <= p.max {
		p.thrashing = 0
	} else if share > thrashingShare {
		p.thrashing++
	}
}

func (p *policy) isThrashing() bool { return p.thrashing >= thrashingFulls }

// forgiveThrashing lets the program use what is left to handle its OutOfMemoryError.
func (p *policy) forgiveThrashing() { p.thrashing = 0 }
