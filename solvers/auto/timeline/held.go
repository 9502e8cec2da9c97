package timeline

import (
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// manyAreHeld reports whether only queue limits couple the problem, and many tasks find their queue
// full, at a cost. The lanes know nothing of that, while the shared moves score it exactly and without a replay.
func (p *problem) manyAreHeld(schedule *model.Schedule) bool {
	const many = 0.3
	onlyQueues := p.coupled && p.Objective[model.MAD] == 0 && p.MachinesAreIndependent()
	return onlyQueues && p.PerWait+p.PerLateness > 0 && shareHeld(p.Instance, schedule) > many
}

// shareHeld estimates the share of the tasks that find their machine's slots taken.
func shareHeld(in *model.Instance, schedule *model.Schedule) float64 {
	waiting, held := make([]list.Heap, in.NumMachines()), 0.0
	for _, t := range in.ArrivalOrder() {
		k := int(schedule.Machine[t])
		queue := &waiting[k]
		for queue.Len() > 0 && queue.Top().Key <= in.Arrival(int(t)) {
			queue.Pop()
		}
		if queue.Len() >= in.Slots(k) {
			held++
		}
		queue.Push(schedule.Start[t], t)
	}
	return held / float64(in.NumTasks())
}
