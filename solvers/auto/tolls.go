package auto

import (
	"context"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// tolls are what a core-second of each machine costs the tasks that come later, as the stream goes by.
//
// A long queue that cannot be reordered holds up light tasks behind heavy ones. Tolls part them:
// where many wait the toll is high, so heavy tasks leave, and more light ones come. A search finds
// such a division of the machines slowly, if at all, since no single task gains by beginning it.
type tolls struct {
	tariff  *tariff
	rates   [][]float64 // by stretch of the order, and machine
	stretch int         // tasks
	passes  int
	tilt    []float64 // by machine: scales what the first pass learns, which decides where the light tasks go

	// Of the last pass, by place in its order.
	weights []float64 // what a second's delay to the task costs
	queued  []bool
	charged float64 // in all, without the tolls

	value   float64 // of the best plan so far
	gaining bool
}

// newTolls begins with dear fast machines if the tilt is above 0.
func (l *workload) newTolls(tilt float64) *tolls {
	n, m := l.in.NumTasks(), l.in.NumMachines()
	s := &tolls{
		tariff: l.newTariff(terms{patience: 1, caution: 1}), stretch: max(m, 8),
		weights: make([]float64, n), queued: make([]bool, n), value: math.Inf(1), gaining: true,
	}
	for range 1 + n/s.stretch {
		s.rates = append(s.rates, make([]float64, m))
	}
	for _, rank := range inverse(model.SortedBy(l.paces)) {
		s.tilt = append(s.tilt, math.Pow((2*float64(rank)+1)/float64(m), tilt))
	}
	s.tariff.tolls = s
	return s
}

func (s *tolls) at(place int) []float64 { return s.rates[place/s.stretch] }

// note takes in the task at a place of the order.
func (s *tolls) note(place, k int, d demand, release, start, finish float64) {
	s.weights[place], s.queued[place] = s.tariff.perFinish, start > release
	if finish > d.due {
		s.weights[place] += d.perLateness
	}
	s.charged += s.tariff.charge(d, k, finish-start, finish) - s.tariff.perFinish*release
}

const passesInRound = 8

// round answers with the plan that was charged least in some passes.
func (s *tolls) round(ctx context.Context) (best answer) {
	in, least := s.tariff.in, math.Inf(1)
	for range passesInRound {
		s.charged = 0
		plan := s.tariff.assign(ctx, in.ArrivalOrder())
		if plan.Machine == nil {
			break
		}
		if s.charged < least {
			best.plan, least = plan, s.charged
		}
		s.learn(plan)
		s.tariff.looked.Add(int64(in.NumTasks() * in.NumMachines()))
	}
	return best
}

// learn keeps the rates at the mean of what all plans have shown, or the tasks would swing between machines.
func (s *tolls) learn(plan model.Plan) {
	s.passes++
	machines, behind := s.tariff.in.Machines, make([]float64, len(s.tilt))
	for place, t := range slices.Backward(plan.Order) {
		if k := plan.Machine[t]; s.queued[place] {
			behind[k] += s.tilt[k] * s.weights[place] / float64(machines[k].Cores)
		} else {
			behind[k] = 0
		}
		if place%s.stretch == s.stretch/2 {
			for k, rate := range s.at(place) {
				s.at(place)[k] += (behind[k] - rate) / float64(s.passes)
			}
		}
	}
	s.tilt = slices.Repeat([]float64{1}, len(machines))
}

// tollsMayGain reports whether tasks pay for waiting in long queues that the order cannot rearrange.
func (p *portfolio) tollsMayGain() bool {
	const longQueue = 2 // tasks
	in := p.in
	if p.w.perWait+p.w.perLateness == 0 || !p.termsMatter() || p.queueDepth < longQueue || (!in.HasArrivals() && !in.HasPrecedence()) {
		return false
	}
	return in.HasQueueLimits() || slices.ContainsFunc(in.Machines, func(m model.Machine) bool { return m.TimeShared })
}

// tryAmidTolls gives tolls a short turn after the first builder, and more after the last if they are among the best.
func (p *portfolio) tryAmidTolls(builders []builder) (values []float64) {
	if !p.tollsMayGain() {
		return p.try(builders)
	}
	const steep, nearly = 3, 1.05
	tilted := p.newTolls(steep)
	values = p.try(builders[:1])
	p.learnTolls(tilted, p.used()+0.1)
	if values = append(values, p.try(builders[1:])...); tilted.value <= nearly*p.best.value {
		p.learnTolls(tilted, 0.5)
	}
	p.learnTolls(p.newTolls(0), 0.15)
	return values
}

// learnTolls goes on while the plans get better, up to a share of the budget.
func (p *portfolio) learnTolls(s *tolls, share float64) {
	const mostPasses, trifle = 400, 1e-3
	defer func(before float64) { p.share = before }(p.share)
	p.share = share
	// The other rules may overrun their share where the search does not pay, but a round takes as long as several.
	finished := func() bool { return p.finished() || (p.used() > share && p.request.Meter.Budget().Time > 0) }
	for s.gaining && s.passes < mostPasses && !finished() {
		before := s.value
		for try := 0; try < 2 && !finished() && !(s.value < (1-trifle)*before); try++ {
			s.value = min(s.value, p.try([]builder{s.round})[0])
		}
		s.gaining = s.value < (1-trifle)*before || finished()
	}
}
