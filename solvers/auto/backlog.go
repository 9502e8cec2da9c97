package auto

import (
	"math/bits"
	"slices"

	"github.com/cloudsched/cloudsched/solvers/list"
)

// backlog is a dispatcher's waiting tasks, in one line for each width. However many wide tasks
// are ahead, it thus finds a narrow one for a gap.
type backlog struct {
	rank   []int32 // by task
	window int     // the most tasks at the front of a line
	lines  []line  // the narrowest first
}

// line has the first of its tasks by rank in front, and the others in back.
type line struct {
	cores  int // the fewest that one of them may need
	front  []int32
	back   list.Heap
	passed int // of the front, at this event
}

// width rounds cores down to three leading bits, which keeps the lines few.
func width(cores int) int {
	dropped := max(bits.Len(uint(cores))-3, 0)
	return cores >> dropped << dropped
}

func (b *backlog) add(t int32, cores int) {
	at, found := slices.BinarySearchFunc(b.lines, width(cores), func(l line, cores int) int { return l.cores - cores })
	if !found {
		b.lines = slices.Insert(b.lines, at, line{cores: width(cores)})
	}
	l := &b.lines[at]
	if last := len(l.front) - 1; last < 0 || b.rank[t] > b.rank[l.front[last]] {
		l.back.Push(float64(b.rank[t]), t)
		return
	}
	at, _ = slices.BinarySearchFunc(l.front, b.rank[t], func(u, rank int32) int { return int(b.rank[u] - rank) })
	l.front = slices.Insert(l.front, at, t)
	if last := len(l.front) - 1; last >= b.window {
		l.back.Push(float64(b.rank[l.front[last]]), l.front[last])
		l.front = l.front[:last]
	}
}

// rewind gives the tasks that were passed another turn.
func (b *backlog) rewind() {
	for i := range b.lines {
		b.lines[i].passed = 0
	}
}

// first is the line whose next task ranks first, of those that may fit in so many cores, or nil.
func (b *backlog) first(cores int) (first *line) {
	for i := 0; i < len(b.lines) && b.lines[i].cores <= cores; i++ {
		l := &b.lines[i]
		if l.passed == len(l.front) && l.passed < b.window && l.back.Len() > 0 {
			l.front = append(l.front, l.back.Pop().Value)
		}
		if l.passed < len(l.front) && (first == nil || b.rank[l.next()] < b.rank[first.next()]) {
			first = l
		}
	}
	return first
}

func (l *line) next() int32 { return l.front[l.passed] }

func (l *line) remove(at int) { l.front = slices.Delete(l.front, at, at+1) }
