package auto

// desk is one queue for all machines, from which the waiting tasks choose by priority.
type desk struct {
	*tariff
	waiting backlog
	lookahead
	mostFree int       // cores, on any one machine
	refusals int       // left to spend
	looked   int64     // at run times, or about as long
	claims   []float64 // by machine: the work of the tasks that chose to wait for it at this event
	buffer   []float64
}

// lookahead is how many waiting tasks a desk considers at an event, and how many of them
// may on average look at every machine and then choose to wait.
type lookahead struct{ window, meanRefusals int }

func newDesk(f *tariff, priority []int32, ahead lookahead) desk {
	m := f.in.NumMachines()
	return desk{
		tariff: f, lookahead: ahead, waiting: backlog{rank: inverse(priority), window: ahead.window},
		claims: make([]float64, m), buffer: make([]float64, m),
	}
}

// serve gives the first waiting tasks their turn at an event.
func (d *desk) serve(tryToStart func(t int) bool) {
	clear(d.claims)
	d.refusals += d.meanRefusals
	d.waiting.rewind()
	for passed := 0; passed < d.window && d.refusals > 0; {
		l := d.waiting.first(d.mostFree)
		if d.looked += int64(len(d.waiting.lines)); l == nil {
			return
		}
		if t := int(l.next()); d.in.Cores(t) <= d.mostFree && tryToStart(t) {
			l.remove(l.passed)
		} else {
			l.passed, passed = l.passed+1, passed+1
		}
	}
}

// claim notes that a task would rather wait for machine k.
func (d *desk) claim(k int, coreSeconds float64) {
	d.claims[k] += coreSeconds / float64(d.in.Machines[k].Cores)
	d.refusals--
}
