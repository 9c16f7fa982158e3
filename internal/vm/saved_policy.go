package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/methodarea"
)

// CacheRestrictions returns a sentence for each part of the cache that the options do without.
func (o *Options) CacheRestrictions() (sentences []string) {
	unless := func(allowed bool, sentence string) {
		if !allowed {
			sentences = append(sentences, sentence)
		}
	}
	unless(len(o.Agents) == 0, "With an agent, it adds nothing")
	unless(o.mayStartSaved(), "Its options watch or change java.base, so that is not linked beforehand")
	unless(o.moduleKey() != 0, "It has module options, so the module graph is resolved anew")
	unless(o.maySaveOptimised(), "With these options, saved optimised code is not used")
	unless(o.mayShortenSites(), "With these options, saved lambda classes are not used")
	return sentences
}

// mayStartSaved reports whether the options leave java.base as it is, and its loading unwatched.
func (o *Options) mayStartSaved() bool {
	return !o.VerboseClass && o.Hooks.Event == nil && o.Verify != VerifyAll && !o.Optimiser.Eager && len(o.Agents) == 0 && !o.patchesBase()
}

// maySaveOptimised reports whether the run's optimised code is like that of any other.
func (o *Options) maySaveOptimised() bool {
	return !o.Optimiser.Off && !o.Optimiser.Eager && !o.Optimiser.RandomExits && len(o.Agents) == 0
}

// BoxCacheProperty is the largest int that the library keeps a box for.
const BoxCacheProperty = "java.lang.Integer.IntegerCache.high"

// changesCommonArchive reports whether the options leave their mark on objects that all runs share.
// Native access marks the module that stands for all unnamed ones.
func (o *Options) changesCommonArchive() bool {
	return slices.ContainsFunc(o.Properties, func(p Property) bool {
		return p.Key == BoxCacheProperty || p.Key == "jdk.module.enable.native.access.0"
	})
}

// mayShortenSites reports whether nothing has asked to see or to change how the library links.
func (o *Options) mayShortenSites() bool {
	tunesLinkage := func(p Property) bool {
		return strings.HasPrefix(p.Key, "java.lang.invoke.") || strings.HasPrefix(p.Key, "jdk.invoke.") ||
			strings.HasPrefix(p.Key, "jdk.internal.lambda.")
	}
	return !o.LibraryLinkage && len(o.Agents) == 0 && !o.patchesBase() && !slices.ContainsFunc(o.Properties, tunesLinkage)
}

const addedModulesProperty = "jdk.module.addmods.0"

// moduleKey names the boot layer that the options ask for. It is zero if that depends on more
// than the JDK, or if making it may print something.
func (o *Options) moduleKey() uint32 {
	key := "modules"
	if o.SystemAssertions || len(o.Assertions) > 0 {
		key += fmt.Sprint(o.SystemAssertions, o.Assertions) // enums keep their assertion status
	}
	for _, p := range o.Properties {
		switch {
		case p.Key == "jdk.module.main", p.Key == addedModulesProperty && p.Value == "ALL-DEFAULT":
			key += " " + p.Key + "=" + p.Value
		case p.Key == "jdk.module.main.class":
		case strings.HasPrefix(p.Key, "jdk.module."), strings.HasPrefix(p.Key, "jdk.system.module."):
			return 0
		}
	}
	return methodarea.HashName(key) | 1
}
