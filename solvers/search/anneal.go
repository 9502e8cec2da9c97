package search

import (
	"math"
	"slices"
)

// Cooling is an annealing schedule.
type Cooling struct {
	// Hot and Cold are the first and last temperatures, as shares of the objective's value for each task.
	Hot, Cold float64
	// Smoothing is how far below the makespan a machine's finish counts at the start, in mean run times.
	Smoothing float64
	// Learning is how quickly the smoothing learns the machines' prices, as in Levels.
	Learning float64
	// Until is the share of the run's budget at which the cooling ends.
	Until float64
}

// DefaultCooling uses the whole budget.
func DefaultCooling() Cooling { return Cooling{Hot: 0.5, Cold: 0.003, Smoothing: 1, Until: 1} }

// Anneal runs independent chains of simulated annealing from the best plan so far.
func (r *Run) Anneal(cooling Cooling) {
	began := r.Fraction()
	if r.Done() || began >= cooling.Until {
		return
	}
	chains, moves := r.planChains(cooling.Until - began)
	const fewestSteps, meetEvery = 100, 2e6 // nanoseconds
	step := int64(max(min(moves/fewestSteps, meetEvery/r.moveCost()), 1))
	unit := r.startChains(chains, int(min(moves/20, 200)))
	hot := r.affordableHeat(cooling, moves)
	polished := math.Inf(1)
	for !r.Done() && r.Fraction() < cooling.Until {
		progress := (r.Fraction() - began) / (cooling.Until - began)
		temperature := min(unit, r.best.Value/float64(r.Tasks)) * hot * math.Pow(cooling.Cold/hot, progress)
		depth := cooling.Smoothing * math.Pow(0.1, progress)
		r.eachWithin(chains, step, func(w *Worker, _ int) {
			w.learning = cooling.Learning
			w.Smooth(depth)
			w.metropolis(temperature)
		})
		if r.Polish && r.best.Value < polished {
			r.descendBeside(chains)
			polished = r.best.Value
		}
	}
}

// descendBeside takes the best plan down, and leaves the chains where they were.
func (r *Run) descendBeside(chains int) {
	places := make([]*Candidate, chains)
	r.Each(chains, func(w *Worker, chain int) {
		places[chain] = r.NewCandidate()
		w.Save(places[chain])
	})
	r.Descend()
	r.Each(chains, func(w *Worker, chain int) { w.Visit(places[chain]) })
}

func (w *Worker) metropolis(temperature float64) {
	for !w.Stopped() {
		if rise := w.Try(w.RandomMove()).Guide - w.score.Guide; rise <= 0 || w.climbs(rise, temperature) {
			w.Commit()
		}
	}
}

func (w *Worker) climbs(rise, temperature float64) bool {
	const hopeless = 20 // temperatures; such a rise is taken once in 500 million
	if !(rise < hopeless*temperature) {
		return false
	}
	// The start of the series for exp(x) rules out most draws, and is several times quicker.
	x, draw := rise/temperature, w.Rand.Float64()
	return draw*(1+x*(1+x*(0.5+x*(1.0/6)))) < 1 && draw < math.Exp(-x)
}

// plenty is the number of moves in which a chain can cool from any heat.
func (s *Space) plenty() float64 {
	tasks := float64(s.Tasks)
	return tasks * min(5000, 5*tasks*float64(s.Machines))
}

// planChains divides a share of the budget into chains, and estimates the moves of each.
// Evaluations are shared, so a small number of them goes further on few chains.
func (r *Run) planChains(share float64) (chains int, moves float64) {
	budget := r.meter.Budget()
	chains, moves = len(r.workers), math.Inf(1)
	if budget.Evals > 0 {
		moves = share * float64(budget.Evals)
		chains = int(min(max(moves/(4*r.plenty()), 2), float64(chains)))
	}
	if budget.Time > 0 {
		moves = min(moves, share*float64(budget.Time)*float64(min(chains, r.meter.Threads()))/r.moveCost())
	}
	return chains, moves / float64(chains)
}

// affordableHeat lowers the first temperature where a chain has so few moves that it could not
// find its way back from a hot start.
func (s *Space) affordableHeat(cooling Cooling, moves float64) float64 {
	const fewTimes = 250 // fewer than plenty, and the chain stays cold
	share := min(max(1+math.Log(moves/s.plenty())/math.Log(fewTimes), 0), 1)
	return cooling.Cold * math.Pow(cooling.Hot/cooling.Cold, share)
}

// startChains puts every chain on the best plan, and returns the size of a small step up from it.
func (r *Run) startChains(chains, samples int) float64 {
	var rises []float64
	r.Each(chains, func(w *Worker, chain int) {
		w.Visit(r.best)
		w.Smooth(1)
		for i := 0; chain == 0 && i < samples && !w.Stopped(); i++ {
			if rise := math.Abs(w.Try(w.RandomMove()).Guide - w.score.Guide); rise > 1e-9*w.score.Value {
				rises = append(rises, rise)
			}
		}
	})
	if len(rises) == 0 {
		return math.Inf(1)
	}
	slices.Sort(rises)
	return rises[len(rises)/2]
}
