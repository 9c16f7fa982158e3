package stubs

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/compiler/profile"
)

// linker generates the routine that links a site's instruction in the middle of a stub.
// The stub jumps to it with the address at which to go on in the last of the Temps. The
// answer comes back in the first, and Result and Scratch, which must not be Refs, are kept.
func (g *generator) linker() asm.Label {
	r := &g.Regs
	start := g.label()
	kept := r.General | asm.SetOf(r.Result, r.Scratch)
	g.save(kept)
	g.setService(abi.ServiceLink)
	g.noteSite()
	g.serve()
	g.Store(asm.W64, asm.At(r.SP, SavedAt(r.Temps[0])), asm.R(r.Result))
	g.restore(kept)
	g.JumpIndirect(asm.R(r.Temps[3]))
	return start
}

func (g *generator) linkThen(linker, next asm.Label) {
	g.LoadAddress(asm.W64, g.Regs.Temps[3], asm.AtLabel(next))
	g.Jump(linker)
}

func (g *generator) raise(service abi.Service) { g.JumpOffset(g.table.Plain.Service[service]) }

func (g *generator) instructions() {
	linker, stubs := g.linker(), &g.table.Instructions
	stubs.CacheMiss = g.cacheMiss(linker)
	stubs.New = g.allocation(linker, abi.ServiceNew)
	stubs.NewArray = g.allocation(linker, abi.ServiceNewArray)
	stubs.CheckCast = g.typeTest(linker, true)
	stubs.InstanceOf = g.typeTest(linker, false)
	stubs.CheckStore = g.checkStore()
}

func (g *generator) cacheMiss(linker asm.Label) abi.Offset {
	r := &g.Regs
	cells, class := r.Result, r.Scratch
	site, method, holder, temp := r.Temps[0], r.Temps[1], r.Temps[2], r.Temps[3]
	unlinked, notSecond, implements := g.NewLabel(), g.NewLabel(), g.NewLabel()
	notImplemented, fill := g.NewLabel(), g.NewLabel()

	start := g.begin()
	retry := g.label()
	g.Load(asm.W32, method, asm.At(r.Result, abi.CallSiteMethod))
	g.BranchIfZero(method, unlinked)
	g.Fence(asm.Acquire)
	g.Compare(asm.W32, asm.R(class), asm.Imm(0))
	g.JumpOffsetIf(asm.Equal, g.table.Plain.Service[abi.ServiceThrowNull])
	g.Move(asm.W64, site, asm.R(r.Result))
	g.Load(asm.W64, cells, asm.At(site, abi.CallSiteCache+8))
	g.Branch(asm.NotEqual, asm.W32, asm.R(cells), asm.R(class), notSecond)
	g.Increment(asm.At(site, abi.CallSiteHits+4))
	g.Binary(asm.Shr, asm.W64, cells, cells, asm.Imm(32))
	g.Return()

	// Selecting a method of the named interface is itself the test that the receiver implements it.
	g.Bind(notSecond)
	g.Load(asm.W32, holder, asm.At(site, abi.CallSiteInterface))
	g.BranchIfZero(holder, implements)
	check := g.NewNearLabel()
	g.Branch(asm.NotEqual, asm.W32, asm.R(holder), asm.M(g.Within(method, abi.MethodHolder)), check)
	g.Branch(asm.Equal, asm.W32, asm.M(g.Within(method, abi.MethodDispatch)), asm.Imm(int32(abi.DispatchInterface)), implements)
	g.Bind(check)
	g.CheckSubtype(class, holder, cells, temp, notImplemented)
	g.Bind(implements)
	g.SelectMethod(cells, class, method, holder, temp, notImplemented)
	g.Branch(asm.Equal, asm.W32, asm.M(asm.At(site, abi.CallSiteCache)), asm.Imm(0), fill)
	g.Branch(asm.Equal, asm.W32, asm.M(asm.At(site, abi.CallSiteCache+8)), asm.Imm(0), fill)
	g.countMiss(site, class, temp)

	g.Bind(fill)
	g.fillCache(site, class, method, holder)

	g.Bind(notImplemented)
	g.setOperands(class, holder)
	g.raise(abi.ServiceThrowNotImplemented)

	g.Bind(unlinked)
	g.linkThen(linker, retry)
	return start
}

// countMiss counts a call on a third class, whose cells are in Result, and returns. Whenever the count has
// doubled, the class takes the place of a second one that has been of little use: the classes that a site
// meets first are often not those that it meets most.
func (g *generator) countMiss(site, class, misses asm.Reg) {
	const fewest, shareShift = 16, 3
	temp, doubled, done := g.Regs.Temps[1], g.NewNearLabel(), g.NewNearLabel()
	g.Load(asm.W32, temp, asm.At(site, abi.CallSiteMisses))
	g.Binary(asm.Add, asm.W32, misses, temp, asm.Imm(1))
	g.Store(asm.W32, asm.At(site, abi.CallSiteMisses), asm.R(misses))
	g.Test(asm.W32, asm.R(misses), asm.R(temp))
	g.JumpIf(asm.Zero, doubled)
	g.Return()

	g.Bind(doubled)
	g.Branch(asm.Below, asm.W32, asm.R(misses), asm.Imm(fewest), done)
	g.Binary(asm.Shr, asm.W32, misses, misses, asm.Imm(shareShift))
	g.Branch(asm.BelowEqual, asm.W32, asm.R(misses), asm.M(asm.At(site, abi.CallSiteHits+4)), done)
	g.Binary(asm.Shl, asm.W64, temp, g.Regs.Result, asm.Imm(32))
	g.Binary(asm.Or, asm.W64, temp, temp, asm.R(class))
	g.Store(asm.W64, asm.At(site, abi.CallSiteCache+8), asm.R(temp))
	g.Store(asm.W32, asm.At(site, abi.CallSiteHits+4), asm.Imm(0))
	g.Bind(done)
	g.Return()
}

// fillCache enters a class and the cells in Result in a call site's cache, and returns.
// The first entry is written only while it is empty, so its two halves may be read apart.
func (g *generator) fillCache(site, class, cells, entry asm.Reg) {
	old, done := g.Regs.Result, g.NewNearLabel()
	g.Move(asm.W32, cells, asm.R(g.Regs.Result))
	g.Binary(asm.Shl, asm.W64, entry, cells, asm.Imm(32))
	g.Binary(asm.Or, asm.W64, entry, entry, asm.R(class))
	for i := range int32(len(abi.CallSite{}.Cache)) {
		taken := g.NewNearLabel()
		g.Const(old, 0)
		g.CompareAndSwap(asm.W64, asm.At(site, abi.CallSiteCache+8*i), entry)
		g.JumpIf(asm.NotEqual, taken)
		g.Increment(asm.At(site, abi.CallSiteHits+4*i))
		g.Jump(done)
		g.Bind(taken)
		g.Branch(asm.Equal, asm.W32, asm.R(old), asm.R(class), done)
	}
	g.Bind(done)
	g.Move(asm.W32, g.Regs.Result, asm.R(cells))
	g.Return()
}

func (g *generator) allocation(linker asm.Label, service abi.Service) abi.Offset {
	r := &g.Regs
	class, length, temp := r.Temps[0], r.Scratch, r.Temps[1]
	unlinked, full := g.NewNearLabel(), g.NewNearLabel()

	start := g.begin()
	g.Move(asm.W32, class, asm.R(r.Result))
	g.BranchIfZero(class, unlinked)
	linked := g.label()
	if service == abi.ServiceNew {
		g.Allocate(r.Result, asm.R(class), asm.M(g.Within(class, abi.ClassSize)), temp, full)
	} else {
		g.Load(asm.W8, temp, g.Within(class, abi.ClassElementShift))
		g.AllocateArray(r.Result, asm.R(class), asm.R(length), asm.R(temp), temp, full)
	}
	g.Return()

	g.Bind(full)
	g.Move(asm.W32, r.Result, asm.R(class))
	g.raise(service)
	g.Bind(unlinked)
	g.linkThen(linker, linked)
	return start
}

// note sets a flag of the profile.TypeSite in Result.
func (g *generator) note(flag int32) { g.Store(asm.W8, g.Within(g.Regs.Result, flag), asm.Imm(1)) }

// recordClass enters a class, which is not the first, in the profile.TypeSite in Result.
func (g *generator) recordClass(class asm.Reg, next asm.Label) {
	first := g.Within(g.Regs.Result, profile.TypeClasses)
	g.Branch(asm.NotEqual, asm.W8, asm.M(g.Within(g.Regs.Result, profile.TypeMoreClasses)), asm.Imm(0), next)
	g.Branch(asm.Equal, asm.W32, asm.R(class), asm.M(first.Plus(4)), next)
	for _, slot := range [...]asm.Mem{first, first.Plus(4)} {
		taken := g.NewNearLabel()
		g.Branch(asm.NotEqual, asm.W32, asm.M(slot), asm.Imm(0), taken)
		g.Store(asm.W32, slot, asm.R(class))
		g.Jump(next)
		g.Bind(taken)
	}
	g.note(profile.TypeMoreClasses)
	g.Jump(next)
}

// typeTest generates checkcast or instanceof. Neither links its class for null (JVMS 6.5).
func (g *generator) typeTest(linker asm.Label, throws bool) abi.Offset {
	r := &g.Regs
	class, target := r.Scratch, r.Temps[0]
	null, unlinked, record, failed := g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewLabel()

	start := g.begin()
	g.BranchIfZero(r.Scratch, null)
	g.LoadClass(class, r.Scratch)
	g.Branch(asm.NotEqual, asm.W32, asm.R(class), asm.M(g.Within(r.Result, profile.TypeClasses)), record)
	recorded := g.label()
	g.BranchIfZero(target, unlinked)
	g.CheckSubtype(class, target, r.Temps[1], r.Temps[2], failed)
	g.Const(r.Result, 1)
	g.Return()

	g.Bind(failed)
	g.note(profile.TypeFailed)
	if throws {
		g.setOperands(class, target)
		g.raise(abi.ServiceThrowCast)
	} else {
		g.Const(r.Result, 0)
		g.Return()
	}

	g.Bind(null)
	g.note(profile.TypeNull)
	g.Const(r.Result, 0)
	g.Return()

	g.Bind(record)
	g.recordClass(class, recorded)
	g.Bind(unlinked)
	g.linkThen(linker, recorded)
	return start
}

func (g *generator) checkStore() abi.Offset {
	r := &g.Regs
	class, target := r.Scratch, r.Temps[0]
	null, record, failed := g.NewLabel(), g.NewLabel(), g.NewLabel()

	start := g.begin()
	g.BranchIfZero(r.Scratch, null)
	g.LoadClass(class, r.Scratch)
	g.LoadClass(target, target)
	g.Branch(asm.NotEqual, asm.W32, asm.R(target), asm.M(g.Within(r.Result, profile.TypeClasses)), record)
	recorded := g.label()
	g.Load(asm.W32, target, g.Within(target, abi.ClassComponent))
	g.CheckSubtype(class, target, r.Temps[1], r.Temps[2], failed)
	g.Return()

	g.Bind(null)
	g.note(profile.TypeNull)
	g.Return()

	g.Bind(record)
	g.recordClass(target, recorded)

	g.Bind(failed)
	g.note(profile.TypeFailed)
	g.Move(asm.W32, r.Result, asm.R(class))
	g.raise(abi.ServiceThrowStore)
	return start
}
