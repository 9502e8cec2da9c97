package timeline

import (
	"math"
	"testing"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
)

func TestBalanceGivesTheReplaysMAD(t *testing.T) {
	for seed := range uint64(500) {
		spec := independent(seed).Spec
		for k := range spec.Machines {
			spec.Machines[k].Queue = nil
			if machine := &spec.Machines[k]; machine.TimeShared { // where all that wait for it to open count
				machine.Ready, machine.Wake = 0, nil
			}
		}
		c := randomChain(t, modeltest.Must(model.New(spec)), "mad", seed)
		if !c.MachinesAreIndependent() {
			continue
		}
		c.loadByReplay(c.first)
		c.keep(0)
		mad := c.keptValue
		for move := range 60 {
			mad += c.riseOfAnyMove()
			if want := c.replayLanes(t).Metrics.MAD; !nearly(mad, want) {
				t.Fatalf("seed %d, move %d: mad is %v, and in the replay %v", seed, move, mad, want)
			}
		}
	}
}

// madAtArrivals counts each queue up to its slots whenever a task arrives.
func madAtArrivals(in *model.Instance, schedule *model.Schedule) (mad float64) {
	for _, now := range in.Tasks.Arrival {
		queues, mean := make([]float64, in.NumMachines()), 0.0
		for task, k := range schedule.Machine {
			if in.Arrival(task) <= now && now < schedule.Start[task] && int(queues[k]) < in.Slots(int(k)) {
				queues[k], mean = queues[k]+1, mean+1/float64(len(queues))
			}
		}
		for _, queue := range queues {
			mad += math.Abs(queue-mean) / float64(in.NumTasks())
		}
	}
	return mad
}

func TestBalanceLeavesOutTheTasksThatHaveNoSlot(t *testing.T) {
	for seed := range uint64(50) {
		in := modeltest.Must(generate.Cloud(generate.CloudConfig{Seed: seed, Tasks: 40, Machines: 4, Load: 1.5, Queue: new(1 + int(seed%3))}))
		c := randomChain(t, in, "mad", seed)
		c.keep(0)
		mad := madAtArrivals(in, c.replayLanes(t))
		for move := range 60 {
			mad += c.riseOfAnyMove()
			if want := madAtArrivals(in, c.replayLanes(t)); !nearly(mad, want) {
				t.Fatalf("seed %d, move %d: mad is %v, and by counting %v", seed, move, mad, want)
			}
		}
	}
}

// riseOfAnyMove makes a move, and returns what the balance says that it adds to mad.
func (c *chain) riseOfAnyMove() float64 {
	drafts := c.propose()
	c.within(drafts, math.MaxFloat64)
	c.balance.note(drafts, c.lanes)
	rise := c.balance.rise(drafts)
	c.balance.adopt(drafts)
	for i := range drafts {
		c.adopt(&drafts[i])
	}
	return rise
}
