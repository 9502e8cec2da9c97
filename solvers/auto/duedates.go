package auto

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// dueDateOrder sorts each machine's tasks much as the weighted modified due date rule does: next is
// the one with least max(run time, time to its deadline) / priority. Of those that can still be on time
// it looks only at the one due first. Several cores count as one that is faster.
func dueDateOrder(in *model.Instance, machines []int32) []int32 {
	lanes := make([][]int32, in.NumMachines())
	for _, t := range in.ArrivalOrder() {
		lanes[machines[t]] = append(lanes[machines[t]], t)
	}
	starts := make([]float64, len(machines))
	var early, late list.Heap // by deadline; by run time over priority
	for k, coming := range lanes {
		machine := &in.Machines[k]
		work := func(t int32) float64 {
			return in.RunTime(int(t), k) * float64(in.Cores(int(t))) / float64(machine.Cores)
		}
		weight := func(t int32) float64 { return max(in.Priority(int(t)), math.SmallestNonzeroFloat32) }
		for now := machine.Ready; len(coming)+early.Len()+late.Len() > 0; {
			if early.Len()+late.Len() == 0 {
				now = max(now, in.Arrival(int(coming[0])))
			}
			for ; len(coming) > 0 && in.Arrival(int(coming[0])) <= now; coming = coming[1:] {
				early.Push(in.Deadline(int(coming[0])), coming[0])
			}
			for early.Len() > 0 && early.Top().Key <= now+in.RunTime(int(early.Top().Value), k) {
				t := early.Pop().Value
				late.Push(work(t)/weight(t), t)
			}
			from := &late
			if early.Len() > 0 {
				if first := early.Top(); late.Len() == 0 || (first.Key-now)/weight(first.Value) < late.Top().Key {
					from = &early
				}
			}
			t := from.Pop().Value
			starts[t], now = now, now+work(t)
		}
	}
	return model.SortedBy(starts)
}
