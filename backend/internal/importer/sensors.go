package importer

import (
	"fmt"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	mostCurves      = 100
	mostCurveValues = 2000
	mostSensorRows  = 10_000
)

func validateSensors(s *shared.Sensors) error {
	switch {
	case s == nil:
	case len(s.Curves) > mostCurves || slices.ContainsFunc(s.Curves, func(c shared.Curve) bool { return len(c.Values) > mostCurveValues }):
		return fmt.Errorf("its sensors have more than %d curves, or one of more than %d values", mostCurves, mostCurveValues)
	case max(len(s.Hosts), len(s.Sections), len(s.Throttled), len(s.Missing)) > mostSensorRows:
		return fmt.Errorf("its sensors have more than %d hosts, sections, periods or gaps", mostSensorRows)
	}
	return nil
}
