package auto

import (
	"cmp"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// matching keeps the cheapest assignment of tasks to slots as tasks are added, by shortest
// augmenting paths. Slots have prices, under which each task is in the slot that it likes best.
//
// Two facts keep the graph sparse. A machine's tasks stay sorted by run time, so a task need only
// look at the two slots where it would fit in. And prices only rise, so what a machine last
// offered a task limits what it offers now.
type matching struct {
	in     *model.Instance
	w      *weights
	slots  []slot
	lanes  []slotLane // by machine
	offers []offers   // by task

	frontier list.Heap // slots, and as ^slot those whose task has yet to ask the further machines
	reached  []int32
	limit    float64 // the distance of the nearest free slot
	buffer   []float64
	work     int64 // edges looked at
}

type slot struct {
	rate, fixed, price float64 // a task pays rate x its run time + fixed + price
	time               float64 // of its task
	distance           float64 // +Inf until reached
	task               int32   // noTask in the last slot of each lane
	machine, place     int32
	from               int32 // the slot whose task would move here, or noTask for the new task
	settled            bool
}

// slotLane is a machine's slots, from the task that runs last to the free one.
type slotLane struct {
	slots []int32
	times []float64 // of the tasks, longest first
}

const (
	noTask       = -1
	nearMachines = 6
)

// offers is the least that a task would pay on its nearest machines, and on any other, when it last asked.
type offers struct {
	near    [nearMachines]offer
	further float64
}

type offer struct {
	pay, time      float64
	machine, place int32
}

func newMatching(in *model.Instance, w *weights) *matching {
	m := &matching{
		in: in, w: w, lanes: make([]slotLane, in.NumMachines()), offers: make([]offers, in.NumTasks()),
		slots: make([]slot, 0, in.NumTasks()+in.NumMachines()), buffer: make([]float64, in.NumMachines()),
	}
	for k := range m.lanes {
		m.openSlot(k)
	}
	return m
}

func (m *matching) openSlot(k int) {
	lane, w := &m.lanes[k], m.w
	place := len(lane.slots)
	lane.slots = append(lane.slots, int32(len(m.slots)))
	m.slots = append(m.slots, slot{
		rate: w.slotRate(m.in, k, place), fixed: w.perWait * m.in.Machines[k].Ready,
		distance: math.Inf(1), task: noTask, machine: int32(k), place: int32(place),
	})
}

func (s *slot) pay(time float64) float64 { return s.rate*time + s.fixed + s.price }

// add finds the cheapest chain of moves that ends in a free slot, and makes room for task t by it.
func (m *matching) add(t int32) {
	m.frontier.Clear()
	m.reached, m.limit = m.reached[:0], math.Inf(1)
	m.askAll(t, noTask, 0)
	end := m.nearestFreeSlot()
	for _, id := range m.reached {
		s := &m.slots[id]
		if s.settled {
			s.price += max(m.limit-s.distance, 0)
		}
		s.distance, s.settled = math.Inf(1), false
	}
	k := int(m.slots[end].machine)
	m.lanes[k].times = append(m.lanes[k].times, 0)
	m.openSlot(k)
	for id := end; id != noTask; id = m.slots[id].from {
		s := &m.slots[id]
		if s.task = t; s.from != noTask {
			s.task = m.slots[s.from].task
		}
		s.time = m.in.RunTime(int(s.task), int(s.machine))
		m.lanes[s.machine].times[s.place] = s.time
	}
	for id := end; id != noTask; id = m.slots[id].from {
		m.sortAround(&m.slots[id])
	}
}

// sortAround sorts a slot's lane if its task is out of place. That happens among the equal slots of
// several cores, where any order is as cheap, but only the last task would be offered the next rate.
func (m *matching) sortAround(s *slot) {
	lane := &m.lanes[s.machine]
	longestFirst := func(a, b float64) int { return cmp.Compare(b, a) }
	if slices.IsSortedFunc(lane.times[max(s.place-1, 0):min(int(s.place)+2, len(lane.times))], longestFirst) {
		return
	}
	for i := 1; i < len(lane.times); i++ {
		for j := i; j > 0 && lane.times[j-1] < lane.times[j]; j-- {
			a, b := &m.slots[lane.slots[j-1]], &m.slots[lane.slots[j]]
			a.task, a.time, b.task, b.time = b.task, b.time, a.task, a.time
			lane.times[j-1], lane.times[j] = a.time, b.time
		}
	}
}

func (m *matching) nearestFreeSlot() int32 {
	for {
		id := m.frontier.Pop().Value
		if id < 0 {
			s := &m.slots[^id]
			m.askAll(s.task, ^id, s.distance-s.pay(s.time))
			continue
		}
		s := &m.slots[id]
		if s.task == noTask {
			return id
		}
		if !s.settled {
			s.settled = true
			m.askNear(id)
		}
	}
}

// askNear offers the task of a slot to its neighbours in the lane and to its nearest machines.
func (m *matching) askNear(id int32) {
	s := &m.slots[id]
	base, lane, known := s.distance-s.pay(s.time), m.lanes[s.machine].slots, &m.offers[s.task]
	m.reach(lane[s.place+1], id, base, s.time)
	if s.place > 0 {
		m.reach(lane[s.place-1], id, base, s.time)
	}
	for i := range known.near {
		if o := &known.near[i]; base+o.pay < m.limit && o.machine != s.machine {
			times, place := m.lanes[o.machine].times, int(o.place)
			for place < len(times) && times[place] > o.time {
				place++
			}
			for place > 0 && times[place-1] <= o.time {
				place--
			}
			o.place = int32(place)
			m.ask(o, id, base)
		}
	}
	if distance := base + known.further; distance < m.limit {
		m.frontier.Push(distance, ^id)
	}
}

// askAll offers task t to every machine, and notes the nearest.
func (m *matching) askAll(t, from int32, base float64) {
	var best [nearMachines + 1]offer
	for i := range best {
		best[i].pay = math.Inf(1)
	}
	for k, time := range m.in.RunTimes(int(t), m.buffer) {
		if time > math.MaxFloat64 {
			continue
		}
		times := m.lanes[k].times
		place, end := 0, len(times)
		for place < end {
			if middle := (place + end) / 2; times[middle] > time {
				place = middle + 1
			} else {
				end = middle
			}
		}
		o := offer{time: time, machine: int32(k), place: int32(place)}
		if m.ask(&o, from, base); o.pay < best[nearMachines].pay {
			at := slices.IndexFunc(best[:], func(other offer) bool { return o.pay < other.pay })
			copy(best[at+1:], best[at:])
			best[at] = o
		}
	}
	m.offers[t] = offers{near: [nearMachines]offer(best[:]), further: best[nearMachines].pay}
}

// ask reaches the two slots between which the offer's task would fit in, and sets what it would pay.
func (m *matching) ask(o *offer, from int32, base float64) {
	lane := m.lanes[o.machine].slots
	o.pay = m.reach(lane[o.place], from, base, o.time)
	if o.place > 0 {
		if pay := m.reach(lane[o.place-1], from, base, o.time); pay < o.pay {
			o.pay = pay
		}
	}
}

// reach is Dijkstra's relaxation of one edge. It returns what the task would pay in the slot.
func (m *matching) reach(id, from int32, base, time float64) float64 {
	s := &m.slots[id]
	pay := s.pay(time)
	m.work++
	if distance := base + pay; distance < s.distance && distance < m.limit && !s.settled {
		if s.distance > math.MaxFloat64 {
			m.reached = append(m.reached, id)
		}
		s.distance, s.from = distance, from
		m.frontier.Push(distance, id)
		if s.task == noTask {
			m.limit = distance
		}
	}
	return pay
}

func (m *matching) machines() []int32 {
	machine := make([]int32, m.in.NumTasks())
	for _, s := range m.slots {
		if s.task != noTask {
			machine[s.task] = s.machine
		}
	}
	return machine
}
