package timeline

import "slices"

// mostQueueLengths limits a balance's table, which also keeps its sums within 32 bits.
const mostQueueLengths = 1 << 24

// balance holds every machine's queue length at each instant when tasks are released, which is
// when mad is sampled. With queue limits or precedence it is an estimate.
//
// Under time sharing the tasks beyond the number of cores wait. There the table has the tasks
// present less the cores, which may be below 0.
type balance struct {
	*problem
	rooms    []int32 // by machine: the most of a queue that counts, since the interface holds the rest
	instants []float64
	released []int32  // by task: its instant
	queues   []int32  // by instant, then machine
	samples  []sample // by instant

	// steps is by instant and draft: how much more the noted move changes that queue than at the instant before.
	steps     [][mostDrafts]int32
	low, high int
	row       []int32
}

func newBalance(p *problem) balance {
	b := balance{problem: p, rooms: slices.Repeat([]int32{int32(p.Tasks)}, p.Machines)}
	for k := 0; k < p.Machines && !p.Instance.Redirects(); k++ {
		b.rooms[k] = int32(min(p.Instance.Slots(k), p.Tasks))
	}
	return b
}

// sample sums up the queues of an instant. Deviations above and below the mean are equal.
type sample struct {
	total, pivot      int32 // the waiting tasks, and their mean rounded down
	above, aboveTotal int32 // the machines with more than pivot, and their tasks
}

func (b *balance) newSample(queues []int32) (s sample) {
	rooms := b.rooms[:len(queues)]
	for k, queue := range queues {
		s.total += min(max(queue, 0), rooms[k])
	}
	s.pivot = s.total / int32(len(queues))
	for k, queue := range queues {
		s.count(min(queue, rooms[k]), 1)
	}
	return s
}

func (s *sample) count(queue, sign int32) {
	sign &= (s.pivot - queue) >> 31
	s.above, s.aboveTotal = s.above+sign, s.aboveTotal+sign*queue
}

// deviation is the sample's mad times half the number of machines.
func (s *sample) deviation(machines int) int {
	return int(s.aboveTotal)*machines - int(s.above)*int(s.total)
}

// reset samples the lanes, and returns its work.
func (b *balance) reset(lanes []lane, releases []float64) int64 {
	if !b.stillHolds(releases) {
		b.instants = append(b.instants[:0], releases...)
		slices.Sort(b.instants)
		b.instants, b.released = slices.Compact(b.instants), b.released[:0]
		for _, release := range releases {
			at, _ := slices.BinarySearch(b.instants, release)
			b.released = append(b.released, int32(at))
		}
	}
	count := len(b.instants)
	b.queues, b.samples, b.steps = zeroed(b.queues, (count+1)*b.Machines), b.samples[:0], zeroed(b.steps, count+1)
	b.low, b.high = 0, 0
	for k, l := range lanes {
		if b.kinds[k] == timeShared {
			b.queues[k] -= int32(b.Instance.Machines[k].Cores)
		}
		for i := range l {
			first, end := b.waiting(&l[i], int32(k))
			b.queues[first*b.Machines+k]++
			b.queues[end*b.Machines+k]--
		}
	}
	for i := b.Machines; i < len(b.queues); i++ {
		b.queues[i] += b.queues[i-b.Machines]
	}
	for at := range count {
		b.samples = append(b.samples, b.newSample(b.queuesAt(at)))
	}
	return int64(3*len(b.queues) + refreshWork*len(releases))
}

func (b *balance) stillHolds(releases []float64) bool {
	return slices.EqualFunc(b.released, releases, func(at int32, release float64) bool { return b.instants[at] == release })
}

func zeroed[T any](items []T, size int) []T { return append(items[:0], make([]T, size)...) }

func (b *balance) queuesAt(instant int) []int32 { return b.queues[instant*b.Machines:][:b.Machines] }

// waiting is the range of instants at which a task waits. Waits are mostly short, so it gallops.
func (b *balance) waiting(e *entry, k int32) (first, end int) {
	first, start := int(b.released[e.task]), justBefore(e.start)
	if b.kinds[k] == timeShared {
		start = justBefore(e.finish)
	}
	if start <= e.arrival {
		return first, first
	}
	end, size := first, 1
	for end+size < len(b.instants) && b.instants[end+size] < start {
		end, size = end+size, 2*size
	}
	for size /= 2; size > 0; size /= 2 {
		if end+size < len(b.instants) && b.instants[end+size] < start {
			end += size
		}
	}
	return first, end + 1
}

// note takes in the settled drafts of a move, and returns the work of scoring it.
func (b *balance) note(drafts []draft, lanes []lane) int64 {
	clear(b.steps[min(b.low, b.high) : b.high+1])
	b.low, b.high = len(b.instants), 0
	tasks := 0
	for i := range drafts {
		d := &drafts[i]
		b.step(i, d.k, lanes[d.k][d.first:d.rest], -1)
		b.step(i, d.k, d.entries, 1)
		tasks += len(d.entries)
	}
	return int64(2*entryWork*tasks + instantWork*max(b.high-b.low, 0))
}

func (b *balance) step(draft int, k int32, tasks lane, sign int32) {
	for i := range tasks {
		if first, end := b.waiting(&tasks[i], k); first < end {
			b.steps[first][draft] += sign
			b.steps[end][draft] -= sign
			b.low, b.high = min(b.low, first), max(b.high, end)
		}
	}
}

// eachChange visits the instants at which the noted move changes a queue.
func (b *balance) eachChange(visit func(instant int, changes *[mostDrafts]int32)) {
	var changes [mostDrafts]int32
	for at := b.low; at < b.high; at++ {
		step := &b.steps[at]
		changes[0], changes[1], changes[2] = changes[0]+step[0], changes[1]+step[1], changes[2]+step[2]
		if changes[0]|changes[1]|changes[2] != 0 {
			visit(at, &changes)
		}
	}
}

// rise is what the noted move adds to mad.
func (b *balance) rise(drafts []draft) float64 {
	rise := 0
	b.eachChange(func(at int, changes *[mostDrafts]int32) {
		s, queues := b.samples[at], b.queuesAt(at)
		rise -= s.deviation(b.Machines)
		for i := range drafts {
			queue, room := queues[drafts[i].k], b.rooms[drafts[i].k]
			before, after := min(queue, room), min(queue+changes[i], room)
			s.count(before, -1)
			s.count(after, 1)
			s.total += max(after, 0) - max(before, 0)
		}
		// At a mean of exactly pivot + 1, the queues of that length count as above and add nothing.
		if over := int(s.total) - int(s.pivot)*b.Machines; over < 0 || over > b.Machines {
			b.row = append(b.row[:0], queues...)
			s = b.changed(b.row, drafts, changes)
		}
		rise += s.deviation(b.Machines)
	})
	return 2 * float64(rise) / float64(b.Machines*len(b.instants))
}

// adopt makes the noted move.
func (b *balance) adopt(drafts []draft) {
	b.eachChange(func(at int, changes *[mostDrafts]int32) { b.samples[at] = b.changed(b.queuesAt(at), drafts, changes) })
}

func (b *balance) changed(queues []int32, drafts []draft, changes *[mostDrafts]int32) sample {
	for i := range drafts {
		queues[drafts[i].k] += changes[i]
	}
	return b.newSample(queues)
}
