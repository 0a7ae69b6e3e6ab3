package redact

import "github.com/flopdeck/flopdeck/shared"

// namesIn finds the names in the places that are meant for them.
func namesIn(r *shared.Result) *names {
	n := newNames()
	n.host(r.System.Host)
	for _, node := range r.Nodes {
		n.host(node.Name)
	}
	for _, node := range r.Nodes {
		n.host(node.System.Host)
	}
	for _, rank := range r.Ranks {
		n.host(rank.Host)
	}
	for i := range r.Sections {
		for _, t := range r.Sections[i].Tables {
			for _, column := range t.Columns {
				if hostLabel.MatchString(column.Key) {
					for _, c := range t.Cases {
						n.hostValue(t.Value(c, column.Key))
					}
				}
			}
		}
	}
	n.user(r.System.User)
	n.user(r.System.Group)
	if r.Origin == nil {
		return n
	}
	for _, s := range r.Origin.Stated {
		switch {
		case hostLabel.MatchString(s.Label):
			n.hostList(s.Value)
		case userLabel.MatchString(s.Label):
			n.user(s.Value)
		}
		for _, home := range homeFolder.FindAllStringSubmatch(s.Value, -1) {
			n.user(home[1])
		}
	}
	return n
}
