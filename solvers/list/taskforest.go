package list

import (
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// taskForest is the selector for tasks that fall into few kinds, where those of a kind differ only
// in length and release. Each kind has a tree over its tasks. The extreme lengths
// and releases under a node limit the scores there, so a round looks at about log n nodes.
type taskForest struct {
	planner *Planner
	rule    rule
	trees   []taskTree
	treeOf  []int32 // by task
	leafOf  []int32
	counts  []int32    // by tree
	limits  []standing // by tree

	// floor is a time before which no core is free, so that earlier releases are all alike.
	floor float64
	// byArrival says that the trees split on arrivals, which is in the way once floor has passed them all.
	byArrival bool

	top   standing
	round int
	known [32]probe
}

// kind is all but length and release that a completion depends on.
type kind struct {
	cores, row, memoryClass int
	input, output           float64
	site                    string
}

// newTaskForest returns nil where the tasks are of too many kinds for trees to pay.
func newTaskForest(p *Planner, r rule) *taskForest {
	in := p.in
	treeOf, counts := classify(in)
	if counts == nil {
		return nil
	}
	f := &taskForest{planner: p, rule: r, treeOf: treeOf, counts: counts, leafOf: make([]int32, in.NumTasks()), limits: make([]standing, len(counts))}
	f.plant(in.HasArrivals())
	return f
}

// plant makes trees with no task open.
func (f *taskForest) plant(byArrival bool) {
	in := f.planner.in
	lengths, arrivals := groupByKind(model.SortedBy(in.Tasks.Length), f.treeOf, f.counts), make([][]int32, len(f.counts))
	if byArrival {
		arrivals = groupByKind(in.ArrivalOrder(), f.treeOf, f.counts)
	}
	f.trees, f.byArrival = nil, byArrival
	for i := range f.counts {
		f.trees = append(f.trees, newTaskTree(lengths[i], arrivals[i], f.leafOf))
	}
}

func (f *taskForest) raiseFloor() {
	if f.floor = slices.Min(f.planner.free[0]); !f.byArrival || f.floor < f.planner.in.LastArrival() {
		return
	}
	old := f.trees
	f.plant(false)
	// Only the tasks that it was given: others may be open, but dormant.
	for _, tree := range old {
		for _, leaf := range tree[len(tree)/2:] {
			if leaf.lowest != noTask {
				f.add(leaf.lowest)
			}
		}
	}
}

func fewKinds(in *model.Instance) bool {
	_, counts := classify(in)
	return counts != nil
}

// classify numbers the kinds, and returns each task's and their sizes, or nothing if they are many.
func classify(in *model.Instance) (kindOf, counts []int32) {
	if in.Tasks.Length == nil {
		return nil, nil
	}
	var memories []float64
	transfers := false
	for _, machine := range in.Machines {
		memories, transfers = append(memories, machine.Memory), transfers || machine.Bandwidth > 0
	}
	slices.Sort(memories)
	const leastMeanSize, mostKinds = 16, 1024 // a round looks at each kind
	kindOf, numbers, tasks := make([]int32, in.NumTasks()), map[kind]int32{}, &in.Tasks
	for t := range kindOf {
		key := kind{cores: in.Cores(t)}
		key.memoryClass, _ = slices.BinarySearch(memories, in.Memory(t))
		if tasks.Row != nil {
			key.row = int(tasks.Row[t])
		}
		if transfers && tasks.Input != nil {
			key.input = tasks.Input[t]
		}
		if transfers && tasks.Output != nil {
			key.output = tasks.Output[t]
		}
		if key.input > 0 && tasks.Sites != nil && len(tasks.Sites[t]) == 1 {
			key.site = "at " + tasks.Sites[t][0]
		}
		number, seen := numbers[key]
		if !seen {
			if len(counts) > min(len(kindOf)/leastMeanSize, mostKinds) {
				return nil, nil
			}
			number = int32(len(counts))
			numbers[key], counts = number, append(counts, 0)
		}
		kindOf[t] = number
		counts[number]++
	}
	return kindOf, counts
}

func groupByKind(order, kindOf, counts []int32) [][]int32 {
	groups := make([][]int32, len(counts))
	for i, count := range counts {
		groups[i] = make([]int32, 0, count)
	}
	for _, t := range order {
		groups[kindOf[t]] = append(groups[kindOf[t]], t)
	}
	return groups
}

func (f *taskForest) add(t int32) {
	release := f.planner.Release(int(t))
	f.planner.work += commitWork
	f.trees[f.treeOf[t]].set(f.leafOf[t], span{t, t, t, release, release}, f.planner.in.Tasks.Length)
}

func (f *taskForest) take() int32 {
	const machinesPerRound = 8
	if f.round++; f.round%(1+f.planner.in.NumMachines()/machinesPerRound) == 0 {
		f.raiseFloor()
	}
	f.top = noStanding
	likeliest := 0
	for i, tree := range f.trees {
		if f.limits[i] = f.limit(&tree[1]); f.limits[i].beats(f.limits[likeliest]) {
			likeliest = i
		}
	}
	f.search(f.trees[likeliest], 1, f.limits[likeliest])
	for i, tree := range f.trees {
		if i != likeliest {
			f.search(tree, 1, f.limits[i])
		}
	}
	t := f.top.task
	f.trees[f.treeOf[t]].set(f.leafOf[t], span{lowest: noTask}, f.planner.in.Tasks.Length)
	return t
}

func (f *taskForest) search(tree taskTree, node int, limit standing) {
	if !limit.beats(f.top) {
		return
	}
	if node >= len(tree)/2 {
		f.top = limit
		return
	}
	near, far := 2*node, 2*node+1
	switch {
	case tree[near].lowest == noTask:
		f.search(tree, far, limit)
	case tree[far].lowest == noTask:
		f.search(tree, near, limit)
	default:
		nearLimit, farLimit := f.limit(&tree[near]), f.limit(&tree[far])
		if farLimit.beats(nearLimit) {
			near, far, nearLimit, farLimit = far, near, farLimit, nearLimit
		}
		f.search(tree, near, nearLimit)
		f.search(tree, far, farLimit)
	}
}

// limit is a standing that no task of the span beats, and the task's own where there is one.
func (f *taskForest) limit(node *span) standing {
	s := *node
	s.first, s.last = later(s.first, f.floor), later(s.last, f.floor)
	switch {
	case s.lowest == noTask:
		return noStanding
	case f.rule == smallestCompletion:
		return f.rule.standing(s.lowest, f.probe(s.shortest, s.first).best.key, 0)
	case f.rule == largestCompletion:
		return f.rule.standing(s.lowest, f.probe(s.longest, s.last).best.key, 0)
	}
	return f.gapLimit(&s)
}

// gapLimit rests on a gap being at most the later completion on any two machines, less the earliest
// on any. That is convex in length and, machine by machine, monotone in release: it peaks at a corner.
func (f *taskForest) gapLimit(s *span) standing {
	p, pair := f.planner, f.probe(s.longest, s.first)
	if pair.second == noOffer {
		return f.rule.standing(s.lowest, pair.best.key, pair.second.key)
	}
	corner := func(t int32, release float64) standing {
		second := later(p.completionFrom(release, int(t), pair.best.machine), p.completionFrom(release, int(t), pair.second.machine))
		return f.rule.standing(t, f.probe(t, release).best.key, second)
	}
	limit, other := corner(s.longest, s.first), corner(s.shortest, s.first)
	if other.score > limit.score {
		limit, other = other, limit
	}
	limit.noise = later(limit.noise, other.noise)
	if s.last > s.first {
		long, short := corner(s.longest, s.last), corner(s.shortest, s.last)
		return standing{max(limit.score, long.score, short.score), later(limit.noise, long.noise), s.lowest}
	}
	if other.score >= limit.score-limit.noise { // level, so any task between them may tie
		limit.task = s.lowest
	}
	return limit
}

// probe is the two earliest completions of a task, were it released at another time.
type probe struct {
	task         int32
	round        int
	release      float64
	best, second offer
}

// probe remembers its last answers, since a node shares corners with its parent.
func (f *taskForest) probe(t int32, release float64) probe {
	const mix, slotBits = 0x9e3779b97f4a7c15, 5
	known := &f.known[(uint64(t)^math.Float64bits(release))*mix>>(64-slotBits)]
	if known.task != t || known.round != f.round || known.release != release {
		best, second := f.planner.choose(int(t), release, byCompletion, f.rule == largestGap)
		*known = probe{t, f.round, release, best, second}
		if actual := f.rule.standing(t, best.key, second.key); actual.beats(f.top) && release == later(f.planner.Release(int(t)), f.floor) {
			f.top = actual
		}
	}
	return *known
}
