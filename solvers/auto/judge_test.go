package auto

import (
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
)

func TestRaceCutsShortOnlyAnswersThatAreBehind(t *testing.T) {
	cutShort, wronglyCut, better := 0, 0, 0
	for seed := range uint64(200) {
		in := failingBatch(seed)
		request := &solvers.Request{Instance: in, Objective: model.Objective{model.Flowtime: 1}, Seed: seed}
		j := newJudge(request, judgeSeeds(request))
		leader, rival := j.score(t.Context(), answer{plan: modeltest.RandomPlan(1, in)}), answer{plan: modeltest.RandomPlan(2, in)}
		full, raced := j.score(t.Context(), rival), j.race(t.Context(), rival, leader)
		if full.beats(leader) {
			better++
		}
		switch {
		case raced.draws != nil && raced.value != full.value:
			t.Errorf("seed %d: %v in a race to the end, and %v alone", seed, raced.value, full.value)
		case raced.draws == nil && raced.beats(leader):
			t.Errorf("seed %d: an estimate of %v took the lead from %v", seed, raced.value, leader.value)
		case raced.draws == nil && full.beats(leader):
			wronglyCut++
		case raced.draws == nil:
			cutShort++
		}
	}
	if worse := 200 - better; cutShort < worse/2 || wronglyCut > better/20 {
		t.Errorf("cut short %d of %d worse plans, and %d of %d better ones", cutShort, worse, wronglyCut, better)
	}
}
