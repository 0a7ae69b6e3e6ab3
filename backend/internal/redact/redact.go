// Package redact takes the names of hosts and users out of a result.
package redact

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// The labels and keys under which a report gives its hosts, its users and their folders.
var (
	hostLabel  = regexp.MustCompile(`(?i)^(host|node|machine)[ _]?names?$|^(peer)?hosts?$`)
	userLabel  = regexp.MustCompile(`(?i)^(user|group|account|login)([ _]?name)?$`)
	placeLabel = regexp.MustCompile(`(?i)command|executable|path|directory|folder`)
)

// quotedLine ends a note that quotes an imported text, where any name may stand, or a part of one.
var quotedLine = regexp.MustCompile(`(?s)^(.*?Line \d+ was skipped.*?): ".*`)

// Names returns a copy of r without the names of its hosts and users. Hosts become host-1, host-2 and so on.
// The original text and its file's name are dropped, and paths lose their folders.
// The copy shares with r the numbers that it leaves alone.
func Names(r *shared.Result) *shared.Result {
	n, c := namesIn(r), *r
	n.system(&c.System)
	for _, field := range []*string{&c.Error, &c.Label.Title, &c.Label.Note, &c.Runtime.TransportNote} {
		*field = n.prose(*field)
	}
	c.Spec.Interface = "" // it may be a subnet
	c.Spec.Program = changed(r.Spec.Program, func(word *string) { *word = n.value(anyFolders.ReplaceAllString(n.prose(*word), "")) })
	if r.Spec.Sweep != nil {
		sweep := *r.Spec.Sweep
		sweep.Values, c.Spec.Sweep = n.prose(sweep.Values), &sweep
	}
	c.Nodes = changed(r.Nodes, func(node *shared.Node) {
		node.Name, node.Network.Address = n.host(node.Name), ""
		n.system(&node.System)
	})
	c.Label.Tags = changed(r.Label.Tags, func(tag *string) { *tag = n.value(*tag) })
	c.System.Entered, c.Spec.Options = changedValues(r.System.Entered, n.value), changedValues(r.Spec.Options, n.prose)
	c.Ranks = changed(r.Ranks, func(rank *shared.Rank) { rank.Host = n.host(rank.Host) })
	c.Notes = changed(r.Notes, func(note *string) { *note = n.prose(quotedLine.ReplaceAllString(*note, "$1.")) })
	c.Sections = changed(r.Sections, n.section)
	c.Sensors = n.sensors(r.Sensors)
	n.judgement(&c)
	c.Profiles = changed(r.Profiles, func(p *shared.Profile) {
		p.NoCounters = n.prose(p.NoCounters)
		p.Regions = changed(p.Regions, func(region *shared.Region) { region.Label = n.prose(region.Label) })
	})
	if r.Origin != nil {
		origin := *r.Origin
		origin.File, origin.Text, origin.Stated = "", "", n.statements(origin.Stated)
		c.Origin = &origin
	}
	return &c
}

func (n *names) system(s *shared.System) {
	s.Host, s.User, s.Group = n.host(s.Host), "", ""
	for _, field := range []*string{&s.Manufacturer, &s.Product, &s.OS, &s.OSKernel, &s.CPU, &s.Compiler, &s.CompilerFlags} {
		*field = n.prose(*field)
	}
}

func (n *names) statements(stated []shared.Statement) (kept []shared.Statement) {
	for _, s := range stated {
		switch {
		case userLabel.MatchString(s.Label):
			continue
		case hostLabel.MatchString(s.Label):
			s.Value = n.hostList(s.Value)
		case s.Label == "Job ID": // PBS appends the name of its server
			s.Value, _, _ = strings.Cut(s.Value, ".")
			s.Value = n.prose(s.Value)
		case placeLabel.MatchString(s.Label):
			s.Value = n.value(anyFolders.ReplaceAllString(s.Value, ""))
		default:
			s.Value = n.value(s.Value)
		}
		kept = append(kept, s)
	}
	return kept
}

func (n *names) section(s *shared.Section) {
	text := func(key string, v *shared.Value) {
		if hostLabel.MatchString(key) {
			*v = n.hostValue(*v)
		} else if isText(*v) {
			*v = shared.Text(n.prose(v.String()))
		}
	}
	s.Figures = changed(s.Figures, func(f *shared.Figure) {
		text(f.Key, &f.Value)
		f.PerRank = changed(f.PerRank, func(v *shared.Value) { text(f.Key, v) })
	})
	s.Tables = changed(s.Tables, func(t *shared.Table) {
		t.Cases = changed(t.Cases, func(c *shared.Case) {
			c.Values = slices.Clone(c.Values)
			for i := range min(len(c.Values), len(t.Columns)) {
				if isText(c.Values[i]) {
					text(t.Columns[i].Key, &c.Values[i])
				}
			}
		})
	})
}

func (n *names) hostValue(v shared.Value) shared.Value {
	if !isText(v) {
		return v
	}
	return shared.Text(n.host(v.String()))
}

// hostList replaces each of the hosts that a text lists.
func (n *names) hostList(list string) string {
	hosts := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	return strings.Join(changed(hosts, func(host *string) { *host = n.host(*host) }), ", ")
}

func isText(v shared.Value) bool { return !v.IsZero() && !v.IsNumber() }

// changed returns a copy of a slice with a change made to each element.
func changed[T any](all []T, change func(*T)) []T {
	all = slices.Clone(all)
	for i := range all {
		change(&all[i])
	}
	return all
}

func changedValues(all map[string]string, change func(string) string) map[string]string {
	all = maps.Clone(all)
	for key, value := range all {
		all[key] = change(value)
	}
	return all
}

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

// judgement also drops the baseline's name, which may be that of a host that the run does not know.
func (n *names) judgement(r *shared.Result) {
	r.Rounds = changed(r.Rounds, func(row *shared.Rounds) { row.Reason = n.prose(row.Reason) })
	if r.Judgement == nil {
		return
	}
	j := *r.Judgement
	j.Baseline, j.Differences = "", changed(j.Differences, func(text *string) { *text = n.prose(*text) })
	j.Findings = changed(j.Findings, func(f *shared.Finding) {
		for _, v := range []*shared.Value{&f.Value, &f.Bound} {
			if isText(*v) {
				*v = shared.Text(n.value(v.String()))
			}
		}
	})
	r.Judgement = &j
}
