package ranks

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/suites"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
	"github.com/flopdeck/flopdeck/shared"
)

// Catalog returns what can be run on a host.
func Catalog(capacity Capacity) shared.Catalog {
	catalog := shared.Catalog{
		Transports: transports.Choices(transports.Here), Kernels: bench.KernelNames(), Ranks: capacity.DefaultRanks(1, ""),
	}
	for _, suite := range suites.All() {
		catalog.Suites = append(catalog.Suites, suite.Suite)
	}
	return catalog
}

// TransportNames returns every name that a result can give as its transport, whichever system it is from.
func TransportNames() (names []string) {
	for _, kind := range transports.All {
		names = append(names, kind.Name)
	}
	return names
}
