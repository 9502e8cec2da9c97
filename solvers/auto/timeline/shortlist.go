package timeline

import (
	"math"
	"slices"
)

// shortlist is the machines on which a task wastes least, the best first. Among many machines that
// differ by task, a few draws would seldom find one of them.
type shortlist [8]int32

// makeShortlists leaves them out where they would not pay for their time.
func (p *problem) makeShortlists() {
	const share, workPerTime = 20, 3
	if p.Handicaps == nil || p.Machines <= len(shortlist{}) || share*workPerTime*float64(p.Tasks*p.Machines) > p.workFor(1) {
		return
	}
	p.shortlists = make([]shortlist, p.Tasks)
	for t := range p.shortlists {
		list := &p.shortlists[t]
		var wastes [len(list)]float64
		for i := range wastes {
			wastes[i], list[i] = math.Inf(1), p.first.Machine[t]
		}
		for k, time := range p.Instance.RunTimes(t, nil) {
			if waste := time * p.Handicaps[k]; waste < wastes[len(wastes)-1] {
				at := slices.IndexFunc(wastes[:], func(other float64) bool { return waste < other })
				copy(wastes[at+1:], wastes[at:])
				copy(list[at+1:], list[at:])
				wastes[at], list[at] = waste, int32(k)
			}
		}
	}
}
