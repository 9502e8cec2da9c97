package search

import (
	"context"
	"math"

	"github.com/cloudsched/cloudsched/model"
)

// Score is what a plan is worth.
type Score struct {
	// Value is the objective, as the replay would give it.
	Value float64
	// Guide is Value with the makespan smoothed, so that it also tells apart plans that differ
	// only below the last finish. Compare it only under one call of Smooth.
	Guide float64
}

// tally is what one machine's tasks add up to.
type tally struct {
	finish float64 // 0 without tasks
	busy   float64 // the sum of run times
	waited float64
	own    float64 // its part of the objective, but for what grows with the makespan
	rate   float64 // what it adds to the objective for each second of makespan
}

// totals is what all machines add up to.
type totals struct {
	own, rate float64
	excess    float64 // the summed squares of finishes above their levels
	jobtime   float64 // where it is not the mean flowtime
}

// state is one plan, with all that makes a change to it quick to score.
type state struct {
	*Space
	machine []int32
	key     []float64 // nil under bySums
	ownKeys bool      // key may depart from the shared order
	lanes   []lane
	slot    []int32 // under bySums, each task's index in its lane
	tallies []tally
	stale   []bool // by machine: its lane has changed since rescore last ran it
	totals  totals
	score   Score
	latest  [3]int32 // the machines that finish last; two may change in a move
	commits int      // since the sums were last made afresh

	// The makespan is smoothed as level + curvature x excess, or not at all if curvature is 0.
	level, curvature float64
	levels, shares   []float64 // by machine; see Levels
	learning         float64

	trial     trial
	scratch   [2]stretch
	differing []int32
	counts    []int
	changes   []change
	shifts    []shift
	queue     queue
	jobEnds   []float64
	replayer  *replayer
}

// trial is the move that was scored last.
type trial struct {
	move     Move
	from, to tally
	totals   totals
	score    Score
}

func newState(ctx context.Context, space *Space) state {
	s := state{Space: space, machine: make([]int32, space.Tasks), lanes: make([]lane, space.Machines)}
	// The extra tally is an idle machine, for latest to name where there are fewer than three.
	s.tallies = make([]tally, space.Machines+1)
	s.stale, s.counts = make([]bool, space.Machines), make([]int, space.Machines)
	s.levels, s.shares = make([]float64, space.Machines), make([]float64, space.Machines)
	s.shifts = make([]shift, space.Machines)
	s.differing = make([]int32, 0, space.mostDifferences())
	for t := range s.machine {
		s.machine[t] = none
	}
	if space.scoring == bySums {
		s.slot = make([]int32, space.Tasks)
	} else {
		s.key = make([]float64, space.Tasks)
	}
	if space.scoring == byReplay {
		s.replayer = newReplayer(ctx, space)
	} else if space.jobs {
		s.jobEnds = make([]float64, space.Instance.NumJobs())
	}
	return s
}

// Score is the score of the current plan.
func (s *state) Score() Score { return s.score }

// MachineOf is the machine that the current plan gives task t.
func (s *state) MachineOf(t int32) int32 { return s.machine[t] }

// Save copies the current plan and its value into c.
func (s *state) Save(c *Candidate) {
	copy(c.Machine, s.machine)
	copy(c.key, s.key)
	c.Value, c.Jobtime = s.score.Value, s.jobtime()
}

func (s *state) jobtime() float64 {
	if s.jobs || s.scoring == byReplay {
		return s.totals.jobtime
	}
	flowtime := 0.0
	for k := range s.tallies {
		flowtime += s.tallies[k].waited + s.tallies[k].busy
	}
	return flowtime / float64(s.Tasks)
}

// rescore runs every lane that has changed and adds all up again, which also clears any rounding drift.
func (s *state) rescore() {
	if s.scoring == byReplay {
		s.totals = s.replay()
		s.takeFinishes()
	} else {
		for k, stale := range s.stale {
			if stale {
				s.tallies[k], s.stale[k] = s.runLane(int32(k)), false
			}
		}
		if s.jobs {
			s.totals.jobtime = s.meanJobtime(none, none)
		}
	}
	s.retotal()
}

// retotal adds up the tallies.
func (s *state) retotal() {
	s.commits = 0
	own, rate, excess := s.totals.own, s.totals.rate, 0.0
	if s.scoring != byReplay {
		own, rate = 0, s.Objective[model.Makespan]
	}
	for k := range s.lanes {
		tally := &s.tallies[k]
		own, rate, excess = own+tally.own, rate+tally.rate, excess+s.excess(int32(k), tally.finish)
	}
	s.totals.own, s.totals.rate, s.totals.excess = own, rate, excess
	s.findLatest()
	s.score = s.scoreOf(&s.totals, s.Makespan())
}

func (s *state) findLatest() {
	idle := int32(s.Machines)
	first, second, third := idle, idle, idle
	f1, f2, f3 := -1.0, -1.0, -1.0
	for k := range idle {
		switch finish := s.tallies[k].finish; {
		case finish <= f3:
		case finish > f1:
			first, second, third, f1, f2, f3 = k, first, second, finish, f1, f2
		case finish > f2:
			second, third, f2, f3 = k, second, finish, f2
		default:
			third, f3 = k, finish
		}
	}
	s.latest = [3]int32{first, second, third}
}

// Makespan is the last finish of the current plan.
func (s *state) Makespan() float64 { return s.tallies[s.latest[0]].finish }

// lastFinishBut is the last finish of any machine but a and b.
func (s *state) lastFinishBut(a, b int32) float64 {
	k := s.latest[0]
	if k == a || k == b {
		if k = s.latest[1]; k == a || k == b {
			k = s.latest[2]
		}
	}
	return s.tallies[k].finish
}

func (s *state) excess(k int32, finish float64) float64 {
	over := finish - s.levels[k]
	over = (over + math.Abs(over)) / 2 // no branch to mispredict
	return over * over
}

func (s *state) scoreOf(totals *totals, makespan float64) Score {
	base := totals.own + s.PerJobtime*totals.jobtime
	value := base + totals.rate*makespan
	if s.curvature == 0 {
		return Score{value, value}
	}
	return Score{value, base + totals.rate*(s.level+s.curvature*totals.excess)}
}

// Smooth sets how far below the makespan a machine's finish still counts in the Guide, in mean
// run times; 0 makes the Guide the Value. The machines' weights in the Guide then sum to 1 and
// grow with their finishes, so that they act as prices for machine time.
func (s *state) Smooth(depth float64) {
	used := 0.0
	for k, lane := range s.lanes {
		if s.levels[k] = s.tallies[k].finish; len(lane) > 0 {
			used++
		}
	}
	const deepest = 0.05 // of the makespan, where machines have few tasks
	width := depth * used * s.Makespan() * min(used/float64(s.Tasks), deepest)
	s.level, s.curvature = 0, 0
	if curvature := 1 / (2 * width); curvature <= math.MaxFloat64 {
		s.level, s.curvature = Levels(s.levels, s.shares, width, s.learning), curvature
	}
	s.retotal()
}

// try scores the plan that the move would give, and keeps what commit needs.
func (s *state) try(move Move) Score {
	trial := &s.trial
	trial.move = move
	a, b := s.machine[move.task], move.to
	switch s.scoring {
	case bySums:
		s.trySums(a, b)
	case byStarts:
		s.tryStarts(a, b)
	case byMachines:
		s.tryMachines(a, b)
	case byReplay:
		return s.tryReplay()
	}
	from, to := &s.tallies[a], &s.tallies[b]
	if a == b {
		to = &trial.to // so that it adds nothing
		*to = tally{}
	}
	trial.totals.own = s.totals.own + (trial.from.own - from.own) + (trial.to.own - to.own)
	trial.totals.rate = s.totals.rate + (trial.from.rate - from.rate) + (trial.to.rate - to.rate)
	trial.totals.excess = s.totals.excess + (s.excess(a, trial.from.finish) - s.excess(a, from.finish)) +
		(s.excess(b, trial.to.finish) - s.excess(b, to.finish))
	trial.score = s.scoreOf(&trial.totals, max(s.lastFinishBut(a, b), trial.from.finish, trial.to.finish))
	return trial.score
}

// A sum that falls to this share of its size keeps too much of the rounding error of what it was.
const collapse = 1e-3

// commit makes the move that was tried last.
func (s *state) commit() {
	trial := &s.trial
	a, b := s.machine[trial.move.task], trial.move.to
	s.apply(trial.move)
	if s.scoring == byReplay {
		s.totals = trial.totals
		s.takeFinishes()
		s.retotal()
		return
	}
	before := s.score.Value
	switch {
	case s.scoring == byStarts || trial.from.busy < collapse*s.tallies[a].busy || (a != b && trial.to.busy < collapse*s.tallies[b].busy):
		trial.from, trial.to = s.runLane(a), s.runLane(b)
	case s.scoring == byMachines:
		s.keepStretches(a, b)
	}
	third := s.tallies[s.latest[2]].finish
	reranked := max(s.tallies[a].finish, s.tallies[b].finish, trial.from.finish, trial.to.finish) >= third
	s.tallies[b], s.tallies[a] = trial.to, trial.from
	s.totals = trial.totals
	if reranked {
		s.findLatest()
	}
	s.score = s.scoreOf(&s.totals, s.Makespan())
	if s.commits++; s.commits > 4*(s.Tasks+s.Machines) || s.score.Value < collapse*before {
		s.rescore()
	}
}
