package redact

import "github.com/flopdeck/flopdeck/shared"

func (n *names) sensors(s *shared.Sensors) *shared.Sensors {
	if s == nil {
		return nil
	}
	c := *s
	c.Hosts = changed(s.Hosts, func(h *shared.SensedHost) { h.Name = n.host(h.Name) })
	c.Curves = changed(s.Curves, func(curve *shared.Curve) { curve.Host = n.host(curve.Host) })
	c.Missing = changed(s.Missing, func(m *shared.MissingSensor) { m.Host = n.host(m.Host) })
	return &c
}
