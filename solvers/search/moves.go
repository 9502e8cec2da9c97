package search

import (
	"math"

	"github.com/cloudsched/cloudsched/solvers"
)

// Move is a small change to a worker's current plan: a task goes to another machine, or two
// tasks swap machines, or a task takes another place in the order.
type Move struct {
	task, to int32
	other    int32 // goes to task's machine, unless it is none
	keys     keys  // nested, since the compiler keeps at most four fields in registers
}

// keys are the new places in the order of a move's tasks.
type keys struct{ task, other float64 }

// transfer moves task t to another machine, which must be able to run it.
func (s *state) transfer(t, k int32) Move {
	move := Move{task: t, to: k, other: none}
	if s.key != nil {
		move.keys.task = s.movedKey(t, s.machine[t], k, s.key[t])
	}
	return move
}

// swap exchanges the machines of two tasks, which must differ and be able to run them.
func (s *state) swap(t, u int32) Move {
	a, b := s.machine[t], s.machine[u]
	move := Move{task: t, to: b, other: u}
	if s.key != nil {
		move.keys.task, move.keys.other = s.movedKey(t, a, b, s.key[t]), s.movedKey(u, b, a, s.key[u])
	}
	return move
}

// jump takes task t just past task u in the order, from whichever side it is on.
func (w *Worker) jump(t, u int32) Move {
	return Move{task: t, to: w.machine[t], other: none, keys: keys{task: beside(w.key[u], w.precedes(u, t, w.key[t]), &w.Rand)}}
}

// near draws a task of machine k, or none. Half of the draws are close to where task t is or
// would be in k's lane, since tasks that are far apart in time seldom trade places well.
// In a long stream all are: a distant task is one that t never meets.
func (w *Worker) near(t, k int32) int32 {
	l := w.lanes[k]
	if len(l) == 0 {
		return none
	}
	const reach, long = 4, 64
	if w.key == nil || len(l) <= 2*reach || ((!w.forgetful || len(l) <= long) && w.Rand.IntN(2) == 0) {
		return l[w.Rand.IntN(len(l))].task
	}
	first := min(max(w.position(l, t, w.key[t])-reach, 0), len(l)-2*reach)
	return l[first+w.Rand.IntN(2*reach)].task
}

// RandomMove draws a move. The run must have a choice to make.
func (w *Worker) RandomMove() Move {
	for {
		if move, found := w.moveOf(int32(w.Rand.IntN(w.Tasks))); found {
			return move
		}
		if !w.Instance.RunsAnywhere() { // where few tasks have a choice, drawing one outlasts scoring it
			w.Worked(2 * w.Machines)
		}
	}
}

// moveOf draws a move of task t, and may fail to find one.
func (w *Worker) moveOf(t int32) (Move, bool) {
	a := w.machine[t]
	if w.ordered && (!w.assignable || w.Rand.IntN(3) == 0) {
		u := w.near(t, a)
		// Where machines affect each other, so does the order of tasks on different ones.
		if u == t || (w.scoring == byReplay && w.Rand.IntN(4) == 0) {
			u = int32(w.Rand.IntN(w.Tasks))
		}
		return w.jump(t, u), u != t
	}
	b := w.PromisingMachine(t, &w.Rand)
	if b == a {
		return Move{}, false
	}
	kind := w.Rand.Uint64()
	move, u := w.transfer(t, b), int32(none)
	swaps := kind&3 != 0
	if w.ordered {
		swaps = kind&1 != 0
	}
	if swaps {
		if u = w.near(t, b); u != none && w.Instance.CanRun(int(u), int(a)) {
			move = w.swap(t, u)
		}
	}
	if w.ordered && kind&12 == 0 { // a new place in the order as well
		if move.other != none {
			move.keys.task, move.keys.other = w.key[u], w.key[t]
		} else if u = w.near(t, b); u != none {
			move.keys.task = beside(w.key[u], kind&16 == 0, &w.Rand)
		}
	}
	return move, true
}

// PromisingMachine draws a machine for task t. Where machines differ by task, most are far too
// slow for it, so seven draws in eight take the best of five by run time x handicap.
func (s *Space) PromisingMachine(t int32, random *solvers.Rand) int32 {
	k := s.RandomMachine(t, random)
	if s.Handicaps == nil {
		return k
	}
	draws := random.Uint64()
	if draws&7 == 0 {
		return k
	}
	// Bits without a sign order as their numbers do, and need no branch.
	const sign = 1 << 63
	row := s.Instance.Matrix()[int(t)*s.Machines:][:s.Machines]
	least := math.Float64bits(row[k]*s.Handicaps[k]) &^ sign
	for range 4 {
		rival := int32(draws >> 48 * uint64(len(row)) >> 16)
		draws <<= 16
		if cost := math.Float64bits(row[rival]*s.Handicaps[rival]) &^ sign; cost < least {
			k, least = rival, cost
		}
	}
	return k
}

// deriveHandicaps prices each machine's time. One that is fast for most tasks is dear, since all want it.
func (s *Space) deriveHandicaps() {
	if s.Instance.Matrix() == nil {
		return
	}
	const sample = 1024
	paces, total := make([]float64, s.Machines), 0.0
	counts := make([]float64, s.Machines)
	for t := 0; t < s.Tasks; t += 1 + s.Tasks/sample {
		times, sum, options := s.Instance.RunTimes(t, nil), 0.0, 0.0
		for _, time := range times {
			if time <= math.MaxFloat64 {
				sum, options = sum+time, options+1
			}
		}
		for k, time := range times {
			if time <= math.MaxFloat64 && sum > 0 {
				paces[k] += time / sum * options
				counts[k]++
			}
		}
	}
	for k := range paces {
		paces[k] = (counts[k] + 1) / (paces[k] + 1)
		total += paces[k]
	}
	for k, pace := range paces {
		s.Handicaps = append(s.Handicaps, s.priceAt(k, pace*float64(s.Machines)/total))
	}
}
