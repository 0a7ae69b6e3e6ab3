package redact

import "github.com/flopdeck/flopdeck/shared"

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
