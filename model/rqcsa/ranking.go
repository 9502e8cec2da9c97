package rqcsa

import "math"

// Among says which machines a Ranking holds.
type Among int

// The machines that can be ranked.
const (
	All      Among = iota
	WithRoom       // that would admit a task
	Free           // that would admit a task even if they had no slots
)

// Ranking keeps machines in order of a score, lowest first and ties by lowest index. The engine
// tells it which machines have changed, and it scores those again when it is next asked.
//
// It is a treap whose nodes know the most cores and memory on offer below them, so a change costs
// O(log m), and so does finding the first machine with enough cores, or with enough memory.
// Machines that have only one of the two, or a null time, are passed over one by one.
type Ranking struct {
	e     *Engine
	among Among
	score func(k int) float64

	nodes   []rankingNode // by machine, and then one that stands for none
	root    int32
	none    int32
	changed []int32
}

type rankingNode struct {
	score              float64
	memory, mostMemory float64
	cores, mostCores   int // no cores means that it is not in the tree
	left, right        int32
	weight             uint32 // heavier nodes are nearer the root
	changed            bool
}

// Rank returns a ranking that lasts for the replay. A score of +Inf leaves a machine out.
// A score may depend on the view of that machine; for anything else, call Rescore.
func (v *View) Rank(among Among, score func(k int) float64) *Ranking {
	r := &Ranking{e: v.e, among: among, score: score}
	r.attach()
	return r
}

// attach empties the ranking and has the engine keep it up to date.
func (r *Ranking) attach() {
	m := len(r.e.stations)
	r.root, r.none, r.nodes, r.changed = int32(m), int32(m), r.nodes[:0], r.changed[:0]
	for k := range m {
		r.nodes = append(r.nodes, rankingNode{weight: uint32(mix(uint64(k))) | 1})
		r.Rescore(k)
	}
	r.nodes = append(r.nodes, rankingNode{})
	r.e.rankings = append(r.e.rankings, r)
}

// Rescore notes that machine k's score may have changed.
func (r *Ranking) Rescore(k int) {
	if node := &r.nodes[k]; !node.changed {
		node.changed = true
		r.changed = append(r.changed, int32(k))
	}
}

// Top is the first machine, or Hold if there is none.
func (r *Ranking) Top() int {
	r.refresh()
	top := Hold
	for at := r.root; at != r.none; at = r.nodes[at].left {
		top = int(at)
	}
	return top
}

// First is the first machine that can take the task, or Hold if there is none.
func (r *Ranking) First(task Task) int { return r.firstFrom(task.Index(), math.Inf(-1), 0) }

// firstFrom is the first machine for a task that is not before the given score and index, or -1.
func (r *Ranking) firstFrom(task int, score float64, k int32) int {
	r.refresh()
	return r.search(r.root, &wanted{task, r.e.in.Cores(task), r.e.in.Memory(task), score, k})
}

type wanted struct {
	task, cores int
	memory      float64
	score       float64
	from        int32
}

func (r *Ranking) search(at int32, w *wanted) int {
	for node := &r.nodes[at]; node.mostCores >= w.cores && node.mostMemory >= w.memory; at, node = node.right, &r.nodes[node.right] {
		if r.before(at, w.score, w.from) {
			continue
		}
		if k := r.search(node.left, w); k >= 0 {
			return k
		}
		if node.cores >= w.cores && node.memory >= w.memory && r.e.in.CanRun(w.task, int(at)) {
			return int(at)
		}
	}
	return -1
}

func (r *Ranking) before(at int32, score float64, k int32) bool {
	return r.nodes[at].score < score || r.nodes[at].score == score && at < k
}

func (r *Ranking) refresh() {
	for _, k := range r.changed {
		node := &r.nodes[k]
		node.changed = false
		score, cores, memory := r.offer(k)
		if score == node.score && cores == node.cores && memory == node.memory {
			continue
		}
		if node.cores > 0 {
			r.root = r.remove(r.root, k)
		}
		if node.score, node.cores, node.memory = score, cores, memory; cores > 0 {
			r.root = r.insert(r.root, k)
		}
	}
	r.changed = r.changed[:0]
}

func (r *Ranking) offer(k int32) (score float64, cores int, memory float64) {
	switch s := &r.e.stations[k]; r.among {
	case All:
		cores, memory = s.cores, s.memory
	case WithRoom:
		cores, memory = s.room()
	case Free:
		cores, memory = s.roomIn(0)
	}
	if cores > 0 {
		if score = r.score(int(k)); score <= math.MaxFloat64 {
			return score, cores, memory
		}
	}
	return 0, 0, 0
}

// sum brings a node's maxima up to date with its children's, and returns it.
func (r *Ranking) sum(at int32) int32 {
	node := &r.nodes[at]
	left, right := &r.nodes[node.left], &r.nodes[node.right]
	node.mostCores = max(node.cores, left.mostCores, right.mostCores)
	node.mostMemory = math.Float64frombits( // memory is not negative, so its bits order it
		max(math.Float64bits(node.memory), math.Float64bits(left.mostMemory), math.Float64bits(right.mostMemory)))
	return at
}

// toward is the link from a node to the side on which machine k belongs.
func (r *Ranking) toward(at, k int32) *int32 {
	if r.before(at, r.nodes[k].score, k) {
		return &r.nodes[at].right
	}
	return &r.nodes[at].left
}

func (r *Ranking) insert(at, k int32) int32 {
	if node := &r.nodes[k]; node.weight > r.nodes[at].weight {
		node.left, node.right = r.split(at, k)
		return r.sum(k)
	}
	link := r.toward(at, k)
	*link = r.insert(*link, k)
	return r.sum(at)
}

func (r *Ranking) split(at, k int32) (before, after int32) {
	if at == r.none {
		return at, at
	}
	node := &r.nodes[at]
	if r.before(at, r.nodes[k].score, k) {
		node.right, after = r.split(node.right, k)
		return r.sum(at), after
	}
	before, node.left = r.split(node.left, k)
	return before, r.sum(at)
}

func (r *Ranking) remove(at, k int32) int32 {
	if at == k {
		return r.join(r.nodes[k].left, r.nodes[k].right)
	}
	link := r.toward(at, k)
	*link = r.remove(*link, k)
	return r.sum(at)
}

func (r *Ranking) join(before, after int32) int32 {
	switch first, second := &r.nodes[before], &r.nodes[after]; {
	case before == r.none:
		return after
	case after == r.none:
		return before
	case first.weight > second.weight:
		first.right = r.join(first.right, after)
		return r.sum(before)
	default:
		second.left = r.join(before, second.left)
		return r.sum(after)
	}
}
