package parse

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/intrinsics"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Limits on inlining. Sizes are in bytes of bytecode, and frequencies for each entry to the compiled method.
const (
	trivialSize = 10
	smallSize   = 35
	mediumSize  = 120
	largeSize   = 325

	coldFrequency = 0.008
	warmFrequency = 0.05
	hotFrequency  = 0.2

	// The limits below are loopAllowance times as high for a call that runs loopFrequency times. Elsewhere, more
	// inlining only makes large programs slower to compile, and no faster.
	loopFrequency = 4
	loopAllowance = 3

	deepest       = 15
	deepestForced = 100
	// bigCode is the size of optimised code that is better called than copied.
	bigCode = 1200

	// The budgets count the values made so far.
	hotBudget    = 1700
	smallBudget  = 3300
	forcedBudget = 40_000
)

// objection returns the reason not to inline a call, or "".
func (p *Parser) objection(c *call, target *facts.Method) string {
	switch {
	case !target.HasCode():
		return "no bytecode"
	case target.Traits.Has(methodarea.DontInline | methodarea.ChangesCurrentThread | methodarea.ReservedStack):
		return "annotated"
	case p.level >= deepestForced || p.ValueCount > forcedBudget:
		return "far too much"
	case !p.facts.HasRun(target):
		return "never run"
	case intrinsics.Exists(target, p.target):
		return "has a routine"
	}
	size := len(target.Code().Bytecode)
	recursion := 0
	for s := p.scope; s != nil; s = s.outer {
		if s.method == target {
			recursion++
		}
	}
	// What is known of such an argument will shrink the callee, or save an allocation.
	informed := slices.ContainsFunc(c.args, func(v *ir.Value) bool { return v.IsAllocation() || v.Op == ir.OpObject })
	allowance := int32(1)
	if p.frequency >= loopFrequency {
		allowance = loopAllowance
	}
	switch {
	case isForced(target):
		return ""
	case recursion > 3 || recursion > 1 && !informed && size*recursion > 2*smallSize:
		return "recursive"
	case size <= trivialSize:
		return ""
	case p.depth >= deepest:
		return "too deep"
	case p.ValueCount > allowance*smallBudget || p.ValueCount > allowance*hotBudget && size > smallSize:
		return "over budget"
	case p.frequency < coldFrequency:
		return "cold"
	case size > largeSize || size > mediumSize && p.frequency < hotFrequency || size > smallSize && p.frequency < warmFrequency:
		return "too large"
	case !informed && p.facts.OptimisedSize(target) > int(allowance)*bigCode:
		return "already big"
	}
	return ""
}

func isForced(m *facts.Method) bool {
	return m.Traits.Has(methodarea.ForceInline | methodarea.LambdaForm)
}

// inline parses a method in place of a call of it, if that is worthwhile.
func (p *Parser) inline(c *call, target *facts.Method) bool {
	objection := p.objection(c, target)
	var callee *body
	if objection == "" {
		if callee = p.bodyOf(target); callee.graph == nil {
			objection = "tangled loops"
		}
	}
	if p.request.Log != nil {
		p.request.Log(p.level, target, objection)
	}
	if objection != "" {
		return false
	}
	p.checkpoint() // so that the guards of a small method need no frame for it
	caller, outer := p.stateAt(p.bci, p.top, abi.ResumeAfterCall), p.scope
	p.openScope(callee, callee.graph)
	p.caller, p.level, p.depth = caller, outer.level+1, outer.depth
	if !isForced(target) && !target.Class().IsHidden() {
		p.depth++
	}
	p.receive(c.args)
	p.parseBlocks()
	for _, exit := range p.returns {
		if c.result == "V" { // a handle may drop its target's result
			exit.value = nil
		}
		c.paths = p.paths.Append(c.paths, exit)
	}
	p.scope = outer
	return true
}
