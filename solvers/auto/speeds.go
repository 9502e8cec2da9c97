package auto

import (
	"math"
	"slices"
	"sort"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// speedSlots is the matching of tasks with slots where a task pays its length times the slot's
// rate, plus a fee for the machine's ready time. Longer tasks take lower rates, so the only
// choice is how many slots each machine fills.
type speedSlots struct {
	in      *model.Instance
	w       *weights
	lengths []float64 // longest first
	fees    []float64 // by machine
	filled  []int     // by machine
	rates   []float64 // of the filled slots, lowest first
	owners  []int32   // their machines
}

// matchSpeeds returns each task's machine in the best matching, or nil if the time runs out.
func matchSpeeds(meter *solvers.Meter, in *model.Instance, w *weights) []int32 {
	longestFirst := list.Descending(in.Tasks.Length)
	s := &speedSlots{in: in, w: w, lengths: pick(in.Tasks.Length, longestFirst), filled: make([]int, in.NumMachines())}
	for _, machine := range in.Machines {
		s.fees = append(s.fees, w.perWait*machine.Ready)
	}
	s.fill(math.Inf(1))
	if slices.Min(s.fees) < slices.Max(s.fees) {
		s.fillCheapest(meter)
		for improved := true; improved; improved = s.exchange() {
			if meter.Expired() {
				return nil
			}
		}
	}
	return pick(s.owners, inverse(longestFirst))
}

func (s *speedSlots) rate(k int32, place int) float64 {
	return s.w.slotRate(s.in, int(k), place) / s.in.Machines[k].Speed
}

// fill takes slots by rising rate, and closes a machine once its fee and what tasks lose by
// moving up to its next slot pass limit. It reports whether all tasks have a slot.
func (s *speedSlots) fill(limit float64) bool {
	var next list.Heap
	for k := range int32(len(s.filled)) {
		next.Push(s.rate(k, 0), k)
	}
	clear(s.filled)
	s.rates, s.owners = s.rates[:0], s.owners[:0]
	for lost, last := 0.0, 0.0; len(s.rates) < len(s.lengths) && next.Len() > 0; {
		slot := next.Pop()
		lost, last = lost+s.lengths[len(s.rates)]*(slot.Key-last), slot.Key
		if k := slot.Value; s.fees[k]+lost <= limit {
			s.rates, s.owners = append(s.rates, slot.Key), append(s.owners, k)
			s.filled[k]++
			next.Push(s.rate(k, s.filled[k]), k)
		}
	}
	return len(s.rates) == len(s.lengths)
}

// fillCheapest bisects for the lowest limit that seats all, which is a few exchanges from the best.
func (s *speedSlots) fillCheapest(meter *solvers.Meter) {
	// Positive numbers order as their bits do, and the last bits are not worth a pass each.
	const ignoredBits = 28
	limit := func(leading int) float64 { return math.Float64frombits(uint64(leading) << ignoredBits) }
	const infinity = 0x7ff << (52 - ignoredBits)
	low, high := 0, infinity
	for low < high && !meter.Expired() {
		if middle := low + (high-low)/2; s.fill(limit(middle)) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	s.fill(limit(high))
}

// edge is a machine's last filled slot or its first free one.
type edge struct {
	rate    float64
	machine int32
	free    bool
	// Trading a slot for one of a higher rate costs the difference in rising, else that in falling.
	rising, falling float64
}

// exchange makes the best trade of a filled slot for a free one, if any gains. The cost is that
// of a flow, convex in the numbers filled, so a choice that no trade improves is the best.
func (s *speedSlots) exchange() bool {
	const noise = 1e-12
	edges := s.edges()
	var give, take *edge
	bestGain := 0.0
	scan := func(level func(e *edge) float64) {
		var dearest *edge
		for _, e := range edges {
			if !e.free && (dearest == nil || level(e) > level(dearest)) {
				dearest = e
			}
			if e.free && dearest != nil {
				if gain := level(dearest) - level(e); gain > bestGain && gain > noise*level(dearest) {
					give, take, bestGain = dearest, e, gain
				}
			}
		}
	}
	scan(func(e *edge) float64 { return e.rising })
	slices.Reverse(edges)
	scan(func(e *edge) float64 { return e.falling })
	if give == nil {
		return false
	}
	at := sort.SearchFloat64s(s.rates, give.rate)
	at += slices.Index(s.owners[at:], give.machine)
	s.rates, s.owners = slices.Delete(s.rates, at, at+1), slices.Delete(s.owners, at, at+1)
	at = sort.SearchFloat64s(s.rates, take.rate)
	s.rates, s.owners = slices.Insert(s.rates, at, take.rate), slices.Insert(s.owners, at, take.machine)
	s.filled[give.machine]--
	s.filled[take.machine]++
	return true
}

// edges lists them by rising rate. In a trade every task between the two rates shifts by one slot.
func (s *speedSlots) edges() []*edge {
	var edges []*edge
	for k, filled := range s.filled {
		if filled > 0 {
			edges = append(edges, &edge{rate: s.rate(int32(k), filled-1), machine: int32(k)})
		}
		edges = append(edges, &edge{rate: s.rate(int32(k), filled), machine: int32(k), free: true})
	}
	sort.SliceStable(edges, func(a, b int) bool { return edges[a].rate < edges[b].rate })
	below, last, rising, falling := 0, 0.0, 0.0, 0.0
	advance := func(rate float64) {
		rising += s.lengths[max(below-1, 0)] * (rate - last)
		falling += s.lengths[min(below, len(s.lengths)-1)] * (rate - last)
		last = rate
	}
	for _, e := range edges {
		for ; below < len(s.rates) && s.rates[below] <= e.rate; below++ {
			advance(s.rates[below])
		}
		advance(e.rate)
		e.rising, e.falling = s.fees[e.machine]+rising, s.fees[e.machine]+falling
	}
	return edges
}
